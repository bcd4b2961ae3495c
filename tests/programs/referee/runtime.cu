// What the runtime's calls return, used rightly and wrongly. With an argument, a kernel then
// faults in that way, and the program shows what the calls return afterwards.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

void show(const char* text, cudaError_t error) {
  printf("%s: %s, then %s\n", text, cudaGetErrorName(error), cudaGetErrorName(cudaGetLastError()));
}
#define TRY(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) __VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError())
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define ATTRIBUTE(NAME) cudaDeviceGetAttribute(&number, cudaDevAttr##NAME, 0), printf(#NAME " = %d\n", number)

__device__ int counter = 5;
__constant__ int weights[4];

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void add(int* cell, int amount) { *cell = *cell * 2 + amount + weights[1] + counter++; }
__global__ void tiled(int* out) {
  __shared__ int tile[3000];
  tile[threadIdx.x] = *out;
  __syncthreads();
  *out = tile[*out];
}
__global__ void slow() {
  for (const long long start = clock64(); clock64() - start < 4000000;) __nanosleep(20000);
}
__global__ void fault(char how, int* cell) {
  if (how == 'n') *(volatile int*)nullptr = 1;
  if (how == 'm') *(int*)((char*)cell + 2) = 1;
  if (how == 't') __trap();
  assert(how != 'a');
}
__global__ void speak() { printf("nobody waited for this\n"); }

int number, host[64], *device, *pinned;
size_t size;
void* pointer;

void properties() {
  cudaDeviceProp p;
  TRY(cudaGetDeviceProperties(&p, 1));
  TRY(cudaGetDeviceProperties(&p, 0));
  VALUE(p.major); VALUE(p.minor); VALUE(p.multiProcessorCount); VALUE(p.warpSize); VALUE(p.maxThreadsPerBlock);
  VALUE(p.maxThreadsDim[2]); VALUE(p.maxGridSize[0]); VALUE(p.maxGridSize[1]); VALUE(p.sharedMemPerBlock);
  VALUE(p.sharedMemPerBlockOptin); VALUE(p.sharedMemPerMultiprocessor); VALUE(p.reservedSharedMemPerBlock);
  VALUE(p.regsPerBlock); VALUE(p.regsPerMultiprocessor); VALUE(p.maxThreadsPerMultiProcessor); VALUE(p.memPitch);
  VALUE(p.maxBlocksPerMultiProcessor); VALUE(p.totalConstMem); VALUE(p.l2CacheSize); VALUE(p.memoryBusWidth);
  VALUE(p.persistingL2CacheMaxSize); VALUE(p.accessPolicyMaxWindowSize); VALUE(p.asyncEngineCount);
  VALUE(p.concurrentKernels); VALUE(p.canMapHostMemory); VALUE(p.unifiedAddressing); VALUE(p.integrated);
  VALUE(p.managedMemory); VALUE(p.concurrentManagedAccess); VALUE(p.cooperativeLaunch); VALUE(p.textureAlignment);
  ATTRIBUTE(ClockRate); ATTRIBUTE(MemoryClockRate); ATTRIBUTE(ComputeMode); ATTRIBUTE(GpuOverlap);
  ATTRIBUTE(KernelExecTimeout); ATTRIBUTE(MemoryPoolsSupported); ATTRIBUTE(SingleToDoublePrecisionPerfRatio);
  TRY(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)9999, 0));
  TRY(cudaSetDevice(3)); TRY(cudaSetDevice(0)); TRY(cudaGetDevice(&number)); VALUE(number);
  TRY(cudaGetDeviceCount(&number)); VALUE(number);
  unsigned flags;
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync)); TRY(cudaGetDeviceFlags(&flags)); VALUE(flags);
  TRY(cudaDeviceGetLimit(&size, cudaLimitStackSize)); VALUE(size);
  TRY(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize)); VALUE(size);
  TRY(cudaDeviceGetLimit(&size, cudaLimitPrintfFifoSize)); VALUE(size);
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20)); TRY(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
  for (int code : {0, 1, 2, 9, 13, 21, 101, 400, 600, 700, 701, 710, 716, 719, 720, 12345}) puts(cudaGetErrorString((cudaError_t)code));
}

void memory() {
  TRY(cudaMalloc(&pointer, 0)); VALUE(pointer);
  TRY(cudaMalloc(&pointer, 1ull << 50)); TRY(cudaMalloc((void**)nullptr, 4));
  TRY(cudaFree(nullptr)); TRY(cudaFree(host)); TRY(cudaFree(device + 1)); TRY(cudaFree(pinned));
  TRY(cudaFreeHost(device)); TRY(cudaFreeHost(host)); TRY(cudaFreeHost(nullptr));
  TRY(cudaMalloc(&pointer, 100)); VALUE((size_t)pointer % 256); TRY(cudaFree(pointer)); TRY(cudaFree(pointer));
  for (int at = 0; at < 64; at++) host[at] = at;
  TRY(cudaMemcpy(device, host, 256, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, host, 256, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(host, device, 256, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(host, device, 256, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(pinned, device, 256, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, device + 32, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(device, host, 256, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(device, host, 256, (cudaMemcpyKind)9));
  TRY(cudaMemcpy(device + 1, host, 256, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice)); TRY(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, host, 256, cudaMemcpyDefault));
  TRY(cudaMemset(device + 2, 0x101, 6)); TRY(cudaMemset(host, 0, 4)); TRY(cudaMemset(device, 0, 257));
  TRY(cudaMemcpy(device + 32, device, 16, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(pinned, device, 256, cudaMemcpyDefault)); VALUE(pinned[35]);
  TRY(cudaMallocPitch(&pointer, &size, 20, 3)); VALUE(size);
  TRY(cudaMemset2D(pointer, size, 1, 20, 3)); TRY(cudaMemset2D(pointer, 8, 1, 20, 3));
  TRY(cudaMemcpy2D(pointer, size, host, 32, 8, 3, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(pointer, size, host, 4, 8, 3, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DAsync(pinned, 20, pointer, size, 20, 3, cudaMemcpyDeviceToHost)); TRY(cudaDeviceSynchronize());
  VALUE(pinned[11]); VALUE(pinned[12]);
  cudaMemcpy3DParms box = {};
  TRY(cudaMalloc3D(&box.dstPtr, box.extent = {16, 2, 3})); VALUE(box.dstPtr.pitch);
  TRY(cudaMemset3D(box.dstPtr, 0, box.extent));
  box.srcPtr = {host, 32, 32, 2}, box.kind = cudaMemcpyHostToDevice;
  TRY(cudaMemcpy3D(&box));
  cudaMemcpy(&number, (char*)box.dstPtr.ptr + 5 * box.dstPtr.pitch, 4, cudaMemcpyDeviceToHost); VALUE(number);
  TRY(cudaMemcpyToSymbol(weights, host + 3, 8, 4)); TRY(cudaMemcpyToSymbol(weights, host, 16, 4));
  TRY(cudaMemcpyToSymbol(host, host, 4)); TRY(cudaMemcpyToSymbol(weights, host, 4, 0, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpyFromSymbol(&number, weights, 4, 8)); VALUE(number);
  TRY(cudaGetSymbolSize(&size, weights)); VALUE(size); TRY(cudaGetSymbolAddress(&pointer, counter)); TRY(cudaFree(pointer));
  TRY(cudaHostGetDevicePointer(&pointer, pinned, 0)); VALUE(pointer == pinned); TRY(cudaHostGetDevicePointer(&pointer, host, 0));
  unsigned flags;
  TRY(cudaHostGetFlags(&flags, pinned)); VALUE(flags);
  void* own = aligned_alloc(4096, 8192);
  TRY(cudaHostRegister(own, 8192, 0)); TRY(cudaHostRegister(own, 4096, 0)); TRY(cudaHostUnregister(own)); TRY(cudaHostUnregister(own));
  for (void* place : {(void*)host, (void*)device, (void*)pinned}) {
    cudaPointerAttributes a;
    TRY(cudaPointerGetAttributes(&a, place)); VALUE(a.type); VALUE(a.device); VALUE(a.hostPointer == place); VALUE(a.devicePointer == place);
  }
  TRY(cudaMallocAsync(&pointer, 64, 0)); TRY(cudaMemsetAsync(pointer, 0, 64)); TRY(cudaFreeAsync(pointer, 0));
}

void launches() {
  LAUNCH(nothing<<<1, 1024>>>()); LAUNCH(nothing<<<1, 1025>>>()); LAUNCH(nothing<<<1, dim3(32, 32, 2)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>()); LAUNCH(nothing<<<0, 1>>>()); LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>()); LAUNCH(nothing<<<1, 1, 49152>>>()); LAUNCH(nothing<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 129>>>()); LAUNCH(tiled<<<1, 1, 40000>>>(device));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  LAUNCH(nothing<<<1, 1, 100000>>>());
  TRY(cudaLaunchKernel((void*)nothing, 1, 1, nullptr)); TRY(cudaLaunchKernel((void*)launches, 1, 1, nullptr));
  TRY(cudaLaunchCooperativeKernel((void*)nothing, 265, 1024, nullptr));
  cudaFuncAttributes a;
  TRY(cudaFuncGetAttributes(&a, tiled)); VALUE(a.sharedSizeBytes); VALUE(a.maxDynamicSharedSizeBytes); VALUE(a.ptxVersion); VALUE(a.binaryVersion);
  TRY(cudaFuncGetAttributes(&a, bounded)); VALUE(a.maxThreadsPerBlock);
  for (int threads : {0, 1, 96, 700, 1025})
    for (int bytes : {0, 20000, 60000}) {
      number = -1;
      const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, tiled, threads, bytes);
      printf("occupancy of %d threads and %d bytes: %s %d\n", threads, bytes, cudaGetErrorName(error), number);
      cudaGetLastError();
    }
  int blocks;
  TRY(cudaOccupancyMaxPotentialBlockSize(&blocks, &number, tiled)); VALUE(blocks); VALUE(number);
}

void streams() {
  cudaStream_t blocking, free_running;
  cudaEvent_t start, end, untimed;
  float time;
  int least;
  TRY(cudaDeviceGetStreamPriorityRange(&least, &number)); VALUE(least); VALUE(number);
  TRY(cudaStreamCreateWithFlags(&blocking, 8)); TRY(cudaStreamCreate(&blocking));
  TRY(cudaStreamCreateWithPriority(&free_running, cudaStreamNonBlocking, -99));
  TRY(cudaStreamGetPriority(free_running, &number)); VALUE(number); TRY(cudaStreamDestroy(nullptr));
  TRY(cudaEventCreate(&start)); TRY(cudaEventCreate(&end)); TRY(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  TRY(cudaEventQuery(start)); TRY(cudaEventSynchronize(start)); TRY(cudaEventElapsedTime(&time, start, end));
  TRY(cudaStreamWaitEvent(blocking, start)); TRY(cudaEventRecord(nullptr));
  cudaMemset(device, 0, 4);
  add<<<1, 1>>>(device, 0), slow<<<1, 1>>>(), cudaDeviceSynchronize();

  cudaEventRecord(start, blocking);
  slow<<<1, 1, 0, blocking>>>();
  cudaEventRecord(end, blocking);
  TRY(cudaStreamQuery(blocking)); TRY(cudaStreamQuery(nullptr)); TRY(cudaStreamQuery(free_running));
  TRY(cudaEventQuery(end)); TRY(cudaEventElapsedTime(&time, start, end));
  add<<<1, 1, 0, blocking>>>(device, 1);
  add<<<1, 1>>>(device, 2);
  cudaEventRecord(untimed);
  TRY(cudaStreamWaitEvent(free_running, untimed));
  add<<<1, 1, 0, free_running>>>(device, 3);
  TRY(cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, free_running));
  TRY(cudaLaunchHostFunc(free_running, [](void*) { pinned[1] = pinned[0] + 1; }, nullptr));
  TRY(cudaStreamAddCallback(free_running, [](cudaStream_t, cudaError_t e, void*) { pinned[2] = pinned[1] + e; }, nullptr, 0));
  while (cudaStreamQuery(free_running) == cudaErrorNotReady) {}
  VALUE(pinned[2]);
  TRY(cudaEventElapsedTime(&time, start, end)); VALUE(time > 1.9 && time < 3);
  TRY(cudaEventElapsedTime(&time, start, untimed));

  slow<<<1, 1>>>();
  TRY(cudaStreamQuery(blocking)); TRY(cudaStreamSynchronize(blocking)); TRY(cudaStreamQuery(nullptr));
  TRY(cudaStreamSynchronize(cudaStreamPerThread)); TRY(cudaStreamDestroy(blocking)); TRY(cudaEventDestroy(start));
  TRY(cudaDeviceReset()); TRY(cudaFree(device));
  TRY(cudaMemcpyFromSymbol(&number, counter, 4)); VALUE(number);
}

int main(int argc, char** argv) {
  cudaMalloc(&device, 256);
  cudaMallocHost(&pinned, 256);
  if (argc == 1) {
    properties(), memory(), launches(), streams();
    speak<<<1, 1>>>();
    return 0;
  }
  fault<<<1, 1>>>(argv[1][0], device);
  TRY(cudaDeviceSynchronize()); TRY(cudaGetLastError()); TRY(cudaMalloc(&pointer, 4)); LAUNCH(nothing<<<1, 1>>>());
  TRY(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost)); TRY(cudaFree(device)); TRY(cudaGetDevice(&number));
}
