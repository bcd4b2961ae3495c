// Two launches are captured from a stream, and run as a graph.
#include "check.cuh"

__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }

int main() {
    int *cells = counting<int>(32);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < 2; i++) twice<<<1, 32, 0, stream>>>(cells);
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphExec_t runnable;
    cudaGraphInstantiate(&runnable, graph);
    cudaGraphLaunch(runnable, stream);
    show(cells + 1, 4);
}
