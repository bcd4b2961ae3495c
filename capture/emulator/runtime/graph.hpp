// Graphs, and the captures that make them from a stream's calls.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "capture/emulator/runtime/work_queue.hpp"
#include "capture/journal/journal.hpp"
#include "capture/preload/arrays.hpp"

namespace warpwatch::emulator {

class ApiCall;

/// What a call queues at once, or a graph's node at each launch.
struct Command {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  /// Why it cannot be queued.
  cudaError_t error = cudaSuccess;
  /// Empty for a node with no work.
  std::function<cudaError_t(ApiCall&, trace::StreamId)> queue;
  /// What the `GetParams` function of its type gives.
  std::any parameters;
  trace::CallKind kind = trace::CallKind::kBuildGraph;
};

struct Graph;

struct Node {
  Command command;
  /// Of the call that made it.
  std::string name;
  capture::CallStack stack;
  std::vector<cudaGraphNode_t> after;
  /// Never changed, so copies of the node share it.
  std::shared_ptr<const Graph> child;
  cudaGraphNode_t cloned_from = nullptr;
  bool is_enabled = true;
};

/// Handles rise, so the nodes are in the order of their making.
struct Graph {
  std::map<cudaGraphNode_t, Node> nodes;
};

struct Executable {
  Graph graph;
  /// Its latest launch, which the next one follows.
  trace::CallId launched_by = trace::kNone;
  WorkHandle end;
};

struct Capture {
  cudaGraph_t graph = nullptr;
  trace::StreamId origin = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  bool is_spoilt = false, has_ended = false;
  /// For each stream that takes part, the nodes that its next one follows.
  std::map<trace::StreamId, std::vector<cudaGraphNode_t>> tails;
};

struct Graphs {
  std::map<cudaGraph_t, Graph> all;
  std::map<cudaGraphExec_t, Executable> executables;
  std::vector<std::shared_ptr<Capture>> captures;
  /// The streams that stand for the branches of all graphs launched into one stream.
  std::map<std::pair<trace::StreamId, std::uint32_t>, trace::StreamId> branches;
};

}  // namespace warpwatch::emulator
