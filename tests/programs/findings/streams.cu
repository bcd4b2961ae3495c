// Streams that are ordered by events and by the default stream, and some that are not.
constexpr int kCount = 256, kBytes = kCount * sizeof(int);

__global__ void fill(int *cells) { cells[threadIdx.x] = threadIdx.x; }
__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }

__global__ void produce(int *cells) {
    cells[threadIdx.x] = threadIdx.x;  // expect: global-race
}

__global__ void consume(const int *cells, int *out) {
    out[threadIdx.x] = cells[threadIdx.x];  // expect: global-race
}

int main() {
    int *a, *b, *pinned;
    cudaMalloc(&a, 2 * kBytes);
    cudaMalloc(&b, kBytes);
    cudaMallocHost(&pinned, 2 * kBytes);
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    cudaEvent_t filled;
    cudaEventCreate(&filled);

    fill<<<1, kCount, 0, streams[0]>>>(a);
    cudaEventRecord(filled, streams[0]);
    cudaStreamWaitEvent(streams[1], filled);
    twice<<<1, kCount, 0, streams[1]>>>(a);
    twice<<<1, kCount>>>(a);
    twice<<<1, kCount, 0, streams[0]>>>(a);
    cudaDeviceSynchronize();

    for (int half = 0; half < 2; half++) {
        int *cells = a + half * kCount;
        fill<<<1, kCount, 0, streams[half]>>>(cells);
        cudaMemcpyAsync(pinned + half * kCount, cells, kBytes, cudaMemcpyDeviceToHost, streams[half]);
        cudaStreamSynchronize(streams[half]);  // expect: no-overlap
    }

    produce<<<1, kCount, 0, streams[0]>>>(b);
    consume<<<1, kCount, 0, streams[1]>>>(b, a);
    cudaMemcpyAsync(pinned, a, kBytes, cudaMemcpyDeviceToHost, streams[0]);  // expect: global-race
    cudaDeviceSynchronize();

    cudaMemcpyAsync(b, pinned, kBytes, cudaMemcpyHostToDevice, streams[0]);  // expect: async-hazard
    pinned[3] = 1;  // expect: async-hazard
    return cudaDeviceSynchronize();
}
