// What graphs do and what their calls return, used rightly and wrongly.
#include <cstdio>

void show(const char* text, cudaError_t error) { printf("%s: %s\n", text, cudaGetErrorName(error)), cudaGetLastError(); }
#define TRY(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

__global__ void step(int* cells, int amount) { cells[threadIdx.x] = cells[threadIdx.x] * 2 + amount; }
__global__ void negate(int* cells, int) { cells[threadIdx.x] = -cells[threadIdx.x]; }
__global__ void join(int* to, const int* from) { to[threadIdx.x] += from[threadIdx.x]; }

int *a, *b, *pinned, pageable[32], calls;
cudaStream_t s, t;
cudaEvent_t forked, joined;
cudaGraph_t graph, other;
cudaGraphExec_t exec;
cudaStreamCaptureStatus status;

int first(const int* cells) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, cells, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
void describe(cudaGraph_t g) {
  size_t nodes = 0, roots = 0, edges = 0;
  cudaGraphGetNodes(g, nullptr, &nodes), cudaGraphGetRootNodes(g, nullptr, &roots), cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges);
  printf("%zu nodes, %zu roots, %zu edges:", nodes, roots, edges);
  cudaGraphNode_t all[16];
  cudaGraphGetNodes(g, all, &nodes);
  cudaGraphNodeType type;
  for (size_t i = 0; i < nodes; ++i) cudaGraphNodeGetType(all[i], &type), printf(" %d", type);
  printf("\n");
}
void begin() { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }

cudaGraph_t diamond(int amount, int more = 0) {
  begin();
  cudaMemcpyAsync(a, pinned, 128, cudaMemcpyHostToDevice, s);
  cudaEventRecord(forked, s), cudaStreamWaitEvent(t, forked);
  step<<<1, 32, 0, s>>>(a, amount);
  cudaMemsetAsync(b, 0, 128, t);
  step<<<1, 32, 0, t>>>(b, 100);
  cudaEventRecord(joined, t), cudaStreamWaitEvent(s, joined);
  for (int i = 0; i <= more; ++i) join<<<1, 32, 0, s>>>(a, b);
  cudaMemcpyAsync(pageable, a, 128, cudaMemcpyDeviceToHost, s);
  cudaLaunchHostFunc(s, [](void*) { ++calls; }, nullptr);
  cudaGraph_t made;
  cudaStreamEndCapture(s, &made);
  return made;
}

void captured() {
  describe(graph = diamond(1));
  TRY(cudaGraphInstantiate(&exec, graph));
  TRY(cudaGraphDestroy(graph));
  for (int i = 0; i < 2; ++i) pinned[0] = i, cudaGraphLaunch(exec, s), cudaStreamSynchronize(s), VALUE(pageable[0]);
  cudaGraphExecUpdateResultInfo info;
  TRY(cudaGraphExecUpdate(exec, diamond(7), &info)), VALUE(info.result);
  cudaGraphLaunch(exec, nullptr), VALUE(first(a)), VALUE(calls);
  TRY(cudaGraphExecUpdate(exec, diamond(9, 1), &info)), VALUE(info.result);
  cudaGraphLaunch(exec, t), VALUE(first(a));
  TRY(cudaGraphExecDestroy(exec));

  begin();
  int* scratch;
  TRY(cudaMallocAsync(&scratch, 128, s));
  cudaMemsetAsync(scratch, 1, 128, s);
  join<<<1, 32, 0, s>>>(a, scratch);
  TRY(cudaFreeAsync(scratch, s));
  cudaStreamEndCapture(s, &graph), describe(graph), cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, s), cudaGraphLaunch(exec, s), VALUE(first(a));
}

void built() {
  int amount = 3;
  void* arguments[] = {&a, &amount};
  cudaKernelNodeParams kernel{(void*)step, 1, 32, 0, arguments};
  const cudaMemsetParams fill{a, 0, 0x01020304, 4, 32, 1};
  cudaGraphNode_t set, one, two, empty, copy, child, found;
  cudaGraphCreate(&graph, 0);
  TRY(cudaGraphAddKernelNode(&one, graph, nullptr, 0, &kernel));
  TRY(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &fill));
  TRY(cudaGraphAddDependencies(graph, &set, &one, nullptr, 1));
  TRY(cudaGraphAddDependencies(graph, &set, &one, nullptr, 1));
  cudaGraphAddEmptyNode(&empty, graph, &one, 1);
  amount = 5, cudaGraphAddKernelNode(&two, graph, &empty, 1, &kernel);
  TRY(cudaGraphAddMemcpyNode1D(&copy, graph, &two, 1, b, a, 128, cudaMemcpyDeviceToDevice));
  describe(graph), cudaGraphInstantiate(&exec, graph), cudaGraphLaunch(exec, s), VALUE(first(b));
  amount = 6, TRY(cudaGraphKernelNodeSetParams(two, &kernel)), cudaGraphLaunch(exec, s), VALUE(first(b));
  kernel.func = (void*)negate, TRY(cudaGraphExecKernelNodeSetParams(exec, two, &kernel)), cudaGraphLaunch(exec, s), VALUE(first(b));
  TRY(cudaGraphNodeSetEnabled(exec, one, 0)), cudaGraphLaunch(exec, s), VALUE(first(b));
  cudaKernelNodeParams read;
  TRY(cudaGraphKernelNodeGetParams(two, &read)), VALUE(read.func == (void*)step), VALUE(*(int*)read.kernelParams[1]);
  TRY(cudaGraphKernelNodeGetParams(set, &read));
  TRY(cudaGraphClone(&other, graph)), TRY(cudaGraphNodeFindInClone(&found, copy, other));
  TRY(cudaGraphAddChildGraphNode(&child, other, &found, 1, graph));
  TRY(cudaGraphAddEmptyNode(&empty, other, &copy, 1));
  describe(other), cudaGraphInstantiate(&exec, other), cudaGraphLaunch(exec, s), VALUE(first(b));
  TRY(cudaGraphDestroyNode(child)), describe(other);
  kernel.blockDim = 2048, TRY(cudaGraphAddKernelNode(&found, graph, nullptr, 0, &kernel));
  TRY(cudaGraphAddMemcpyNode1D(&found, graph, nullptr, 0, b, a, 1 << 24, cudaMemcpyDeviceToDevice));
  TRY(cudaGraphAddDependencies(graph, &two, &set, nullptr, 1));
  TRY(cudaGraphInstantiate(&exec, graph));
  TRY(cudaGraphRemoveDependencies(graph, &two, &set, nullptr, 1));
  TRY(cudaGraphRemoveDependencies(graph, &two, &set, nullptr, 1));
  TRY(cudaGraphLaunch(nullptr, s));
}

#define WHILE_CAPTURING(...)                                                            \
  begin(), step<<<1, 32, 0, s>>>(a, 1), cudaEventRecord(forked, s), TRY((__VA_ARGS__)); \
  cudaStreamIsCapturing(s, &status), printf("  status %d\n", status);                   \
  show("  a launch", (step<<<1, 32, 0, s>>>(a, 1), cudaGetLastError())), show("  the end", cudaStreamEndCapture(s, &graph))

void misused() {
  void* memory;
  TRY(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  TRY(cudaStreamEndCapture(s, &graph));
  WHILE_CAPTURING(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  WHILE_CAPTURING(cudaStreamSynchronize(s));
  WHILE_CAPTURING(cudaStreamSynchronize(t));
  WHILE_CAPTURING(cudaStreamQuery(s));
  WHILE_CAPTURING(cudaDeviceSynchronize());
  WHILE_CAPTURING(cudaEventSynchronize(forked));
  WHILE_CAPTURING(cudaMalloc(&memory, 64));
  WHILE_CAPTURING(cudaMemcpy(pageable, a, 4, cudaMemcpyDeviceToHost));
  WHILE_CAPTURING(step<<<1, 32>>>(b, 1), cudaGetLastError());
  WHILE_CAPTURING(step<<<1, 2048, 0, s>>>(b, 1), cudaGetLastError());
  WHILE_CAPTURING(cudaMemcpyAsync(a, pageable, 1 << 24, cudaMemcpyHostToDevice, s));
  WHILE_CAPTURING(cudaStreamWaitEvent(t, forked));
  WHILE_CAPTURING(cudaStreamWaitEvent(t, forked), step<<<1, 32, 0, t>>>(b, 1), cudaGetLastError());
  cudaEventRecord(joined, t);
  WHILE_CAPTURING(cudaStreamWaitEvent(s, joined));
  TRY(cudaEventSynchronize(forked));
  TRY(cudaStreamWaitEvent(t, forked));
  TRY(cudaDeviceSynchronize());
}

int main() {
  cudaMalloc(&a, 128), cudaMalloc(&b, 128), cudaMallocHost(&pinned, 128);
  cudaStreamCreate(&s), cudaStreamCreate(&t), cudaEventCreate(&forked), cudaEventCreate(&joined);
  captured();
  built();
  misused();
}
