#include "capture/machine.hpp"

#include <mutex>

#include "base/bundle.hpp"
#include "base/bytes.hpp"
#include "base/disk.hpp"
#include "base/text.hpp"
#include "capture/diagnosis.hpp"
#include "capture/remote/connection.hpp"
#include "capture/remote/luggage.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::capture {
namespace {

Machine machine_in_use;

template <typename Talk>
auto over_the_connection(const Observer& observer, Talk talk) {
  static std::mutex mutex;
  static std::optional<Connection> connection;
  const std::scoped_lock lock(mutex);
  if (observer.stop.stop_requested()) throw Cancelled();
  if (!connection || !connection->is_fresh()) connection.emplace(machine_in_use, observer);
  return talk(*connection);
}

std::string ask_once(Topic topic, const Observer& observer) {
  return over_the_connection(
      observer, [&](Connection& connection) { return connection.ask(topic, {}, observer); });
}

std::string run_there(Connection& connection, const Luggage& luggage, const Observer& observer) {
  std::string offer;
  for (const auto& [name, bytes] : luggage.contents) append_item(offer, name, " ");
  const std::string wanted = connection.ask(Topic::kOffer, offer, observer);
  for (const auto& [name, bytes] : luggage.contents) {
    if (wanted.find(name) != std::string::npos) connection.send(Topic::kFile, bytes);
  }
  return connection.ask(Topic::kRun, encode_order(luggage.order), observer);
}

}  // namespace

void use_machine(Machine machine) { machine_in_use = std::move(machine); }

bool runs_elsewhere() { return !machine_in_use.host.empty() || machine_in_use.slurm; }

trace::Trace run(const Request& request, const Observer& observer) {
  if (!runs_elsewhere()) return run_here(request, observer);
  const Luggage luggage = pack_luggage(request);
  const std::string answer = over_the_connection(
      observer, [&](Connection& connection) { return run_there(connection, luggage, observer); });
  ByteReader reader(answer);
  trace::Trace trace = trace::deserialise(reader.get_text());
  // It may only answer: what is run again, here or there, must be what we sent.
  if (trace.source != request.source) throw Error("the far side gave the trace of another program");
  trace.options.arguments = request.options.arguments;
  for (trace::Device& device : trace.devices) {
    device.host = machine_in_use.host.substr(machine_in_use.host.rfind('@') + 1);
  }
  if (request.inquiry.empty()) return trace;
  const Bundle inquiry = Bundle::unpack(reader.get_text());
  for (const std::filesystem::path& file : disk().list(request.inquiry)) {
    if (inquiry.exists(file.filename())) write_file(file, inquiry.read(file.filename()));
  }
  return trace;
}

bool has_gpu(const Observer& observer) {
  if (!runs_elsewhere()) return has_gpu_here();
  return !ask_once(Topic::kAskForGpu, observer).empty();
}

std::string diagnose(const Observer& observer) {
  return runs_elsewhere() ? ask_once(Topic::kAskForDiagnosis, observer) : diagnose_here();
}

}  // namespace warpwatch::capture
