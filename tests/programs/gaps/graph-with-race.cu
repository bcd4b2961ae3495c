// Two kernel nodes of a graph, with no edge between them, update the same cells.
#include "check.cuh"

__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }  // expect: global-race

int main() {
    int *cells = counting<int>(32);
    void *arguments[] = {&cells};
    cudaKernelNodeParams kernel{(void *)twice, dim3(1), dim3(32), 0, arguments};
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphNode_t nodes[2];
    for (cudaGraphNode_t &node : nodes) cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    cudaGraphExec_t runnable;
    cudaGraphInstantiate(&runnable, graph);
    cudaGraphLaunch(runnable, nullptr);
    show(cells + 1, 4);
}
