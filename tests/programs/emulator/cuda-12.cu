// What CUDA 12's runtime has otherwise than 13's.
#include <cstdio>

__global__ void add(int* a, int more) { a[threadIdx.x] += more; }

int main() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%d %d %d %d %d %d %zu %d %zu %d %d\n", p.warpSize, p.major, p.deviceOverlap, p.multiProcessorCount, p.maxTexture2D[1],
         p.memoryBusWidth, p.sharedMemPerMultiprocessor, p.cooperativeLaunch, p.sharedMemPerBlockOptin,
         p.maxBlocksPerMultiProcessor, p.clusterLaunch);

  int *a, first = 0;
  cudaMalloc(&a, 128);
  struct {
    cudaPointerAttributes attributes;
    long after = 7;
  } guarded;
  cudaPointerGetAttributes(&guarded.attributes, a);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCaptureStatus status;
  size_t edges = 0;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(a, 0, 128, stream);
  add<<<1, 32, 0, stream>>>(a, 2);
  cudaStreamGetCaptureInfo(stream, &status);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  add<<<1, 32>>>(a, 3);
  cudaThreadSynchronize();
  cudaMemcpy(&first, a, 4, cudaMemcpyDeviceToHost);
  printf("%d %ld %d %zu %d\n", guarded.attributes.type, guarded.after, status, edges, first);
}
