// Kernels with no main whose needs only a trial run shows.
#define RADIUS 3

__global__ void stencil(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int offset = -RADIUS; offset <= RADIUS; ++offset) sum += in[i + offset];
  out[i] = sum;
}

__global__ void second_buffer(float* data, int n) {
  extern __shared__ float buffers[];
  buffers[n + threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = buffers[n];
}

__global__ void two_each(float* data) {
  __shared__ float section[256];
  const int mine = threadIdx.x;
  for (int i = 0; i < 2; ++i)
    section[mine + i * blockDim.x] = data[mine];
  __syncthreads();
  data[mine] = section[255 - mine];
}
