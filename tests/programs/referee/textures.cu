// Fetches from every kind of texture at scattered coordinates, inside and outside, and prints a
// digest of each kind's results. Then surfaces, copies of arrays, and calls that must fail.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

void show(const char* text, cudaError_t error) { printf("%s: %s\n", text, cudaGetErrorName(error)), cudaGetLastError(); }
#define TRY(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#ifndef SAMPLES
#define SAMPLES 128
#endif

enum Shape { kLinear, kPitched, k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered, kGather };
const char* const kShapes[] = {"linear", "pitched", "1d", "2d", "3d", "1d-layered", "2d-layered", "cube", "cube-layered", "gather"};
const cudaExtent kSizes[] = {{37, 0, 0}, {7, 5, 0}, {11, 0, 0}, {7, 5, 0}, {5, 3, 6}, {9, 0, 3}, {6, 7, 3}, {5, 5, 6}, {4, 4, 12}, {7, 5, 0}};
const unsigned kFlags[] = {0, 0, 0, 0, 0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap, cudaArrayCubemap | cudaArrayLayered, cudaArrayTextureGather};

struct Format { const char* name; int bits, channels; cudaChannelFormatKind kind; bool as_unit; };
constexpr auto kFloat = cudaChannelFormatKindFloat, kSigned = cudaChannelFormatKindSigned, kUnsigned = cudaChannelFormatKindUnsigned;
const Format kFormats[] = {{"float", 32, 1, kFloat}, {"float4", 32, 4, kFloat}, {"half2", 16, 2, kFloat},
                           {"unit uchar4", 8, 4, kUnsigned, true}, {"unit char", 8, 1, kSigned, true},
                           {"unit ushort", 16, 1, kUnsigned, true}, {"unit short2", 16, 2, kSigned, true},
                           {"int2", 32, 2, kSigned}, {"uchar", 8, 1, kUnsigned}, {"short4", 16, 4, kSigned}};

template <typename T>
__global__ void fetch(cudaTextureObject_t t, Shape shape, const float4* at, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 p = at[i];
  switch (shape) {
    case kLinear: out[i] = tex1Dfetch<T>(t, (int)p.x); break;
    case k1D: out[i] = tex1D<T>(t, p.x); break;
    case k3D: out[i] = tex3D<T>(t, p.x, p.y, p.z); break;
    case k1DLayered: out[i] = tex1DLayered<T>(t, p.x, (int)p.w); break;
    case k2DLayered: out[i] = tex2DLayered<T>(t, p.x, p.y, (int)p.w); break;
    case kCube: out[i] = texCubemap<T>(t, p.x, p.y, p.z); break;
    case kCubeLayered: out[i] = texCubemapLayered<T>(t, p.x, p.y, p.z, (int)p.w); break;
    case kGather: out[i] = tex2Dgather<T>(t, p.x, p.y, 0); break;
    default: out[i] = tex2D<T>(t, p.x, p.y);
  }
}

unsigned state = 1;
unsigned bits() { return state = state * 1664525 + 1013904223, state ^ state >> 15; }
float between(float low, float high) { return low + (high - low) * ((bits() >> 8) / 16777216.f); }
unsigned digest(const void* data, size_t bytes, unsigned hash = 2166136261) {
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const unsigned char*)data)[i]) * 16777619;
  return hash;
}
cudaChannelFormatDesc describe(Format f) {
  return {f.bits, f.channels > 1 ? f.bits : 0, f.channels > 2 ? f.bits : 0, f.channels > 2 ? f.bits : 0, f.kind};
}

float4* coordinates;
uint4* results;

unsigned sample(Shape shape, Format format, cudaExtent size, int mode, bool linear, bool normalised, unsigned hash) {
  const size_t rows = size.height ? size.height : 1, slices = size.depth ? size.depth : 1;
  const size_t row = size.width * format.channels * format.bits / 8;
  std::vector<unsigned char> texels(row * rows * slices);
  for (size_t at = 0; at < texels.size(); at += format.bits / 8) {
    const float real = between(-4, 12);
    const __half half = __float2half(real);
    const unsigned whole = bits() >> 3;
    memcpy(&texels[at], format.kind != kFloat ? (void*)&whole : format.bits == 16 ? (void*)&half : &real, format.bits / 8);
  }
  const cudaChannelFormatDesc channels = describe(format);
  cudaResourceDesc resource{};
  void* memory = nullptr;
  cudaArray_t array = nullptr;
  if (shape <= kPitched) {
    size_t pitch;
    cudaMallocPitch(&memory, &pitch, row, rows);
    cudaMemcpy2D(memory, pitch, texels.data(), row, row, rows, cudaMemcpyHostToDevice);
    resource.resType = shape == kLinear ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
    if (shape == kLinear) resource.res.linear = {memory, channels, row};
    else resource.res.pitch2D = {memory, channels, size.width, rows, pitch};
  } else {
    cudaMalloc3DArray(&array, &channels, size, kFlags[shape]);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {texels.data(), row, size.width, rows};
    copy.dstArray = resource.res.array.array = array;
    copy.extent = {size.width, rows, slices};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
  }
  cudaTextureDesc how{};
  for (int axis = 0; axis < 3; ++axis) how.addressMode[axis] = cudaTextureAddressMode((mode + (mode > 3 ? axis : 0)) % 4);
  how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  how.readMode = format.as_unit ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  how.normalizedCoords = normalised;
  if (mode > 3 && format.kind == kFloat) how.borderColor[0] = 0.25f, how.borderColor[1] = -3;
  cudaTextureObject_t texture = 0;
  const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr);

  std::vector<float4> at(SAMPLES);
  for (int i = 0; i < SAMPLES; ++i) {
    const auto along = [&](size_t extent) {
      float x = i % 4 == 0 ? between(-2.f * extent, 3.f * extent) : between(-1, extent + 1);
      if (i % 8 == 1) x = floorf(x * 2) / 2;  // on the edge or the centre of a texel
      return shape == kCube || shape == kCubeLayered ? between(-1, 1) : normalised ? x / extent : x;
    };
    at[i] = {along(size.width), along(rows), along(slices), between(-1.5f, 4.5f)};
  }
  std::vector<uint4> out(SAMPLES);
  if (error == cudaSuccess) {
    cudaMemcpy(coordinates, at.data(), SAMPLES * sizeof(float4), cudaMemcpyHostToDevice);
    if (format.kind == kFloat || format.as_unit) fetch<<<SAMPLES / 128, 128>>>(texture, shape, coordinates, (float4*)results);
    else if (format.kind == kSigned) fetch<<<SAMPLES / 128, 128>>>(texture, shape, coordinates, (int4*)results);
    else fetch<<<SAMPLES / 128, 128>>>(texture, shape, coordinates, results);
    cudaMemcpy(out.data(), results, SAMPLES * sizeof(uint4), cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(texture);
  }
  cudaFree(memory), cudaFreeArray(array), cudaGetLastError();
  // DUMP
  return digest(out.data(), SAMPLES * sizeof(uint4), hash + error);
}

__global__ void paint(cudaSurfaceObject_t line, cudaSurfaceObject_t plane, cudaSurfaceObject_t box, cudaSurfaceObject_t layers) {
  const int i = threadIdx.x, x = i % 4, y = i / 4 % 4, z = i / 16;
  surf1Dwrite((unsigned char)(i * 7), line, i);
  if (z == 0) surf2Dwrite(make_float4(x, y, -x, 0.5f), plane, x * 16, y);
  surf3Dwrite(make_short2(i, -i), box, x * 4, y, z);
  surf2DLayeredwrite(i * 1000, layers, x * 4, y, z);
  surf1Dwrite((unsigned char)1, line, 32 + i, cudaBoundaryModeZero);
}
__global__ void look(cudaSurfaceObject_t line, cudaSurfaceObject_t plane, cudaSurfaceObject_t box, cudaSurfaceObject_t layers, uint4* out) {
  const int i = threadIdx.x, x = i % 8 - 2, y = i / 8 * 2 - 1;
  const float4 clamped = surf2Dread<float4>(plane, x * 16, y, cudaBoundaryModeClamp);
  const short2 zeroed = surf3Dread<short2>(box, x * 4, y, i % 3, cudaBoundaryModeZero);
  out[i] = {surf1Dread<unsigned char>(line, 2 * i - 9, cudaBoundaryModeClamp), unsigned(clamped.x + 10 * clamped.y + clamped.w),
            unsigned(zeroed.x * 100 + zeroed.y), surf2DLayeredread<unsigned>(layers, i % 4 * 4, 3, i % 2)};
  out[32 + i] = {surf2Dread<unsigned>(plane, i % 16 * 4, 1), surf1Dread<unsigned>(line, x * 8, cudaBoundaryModeClamp)};
}

void surfaces() {
  const cudaChannelFormatDesc formats[] = {cudaCreateChannelDesc<unsigned char>(), cudaCreateChannelDesc<float4>(), cudaCreateChannelDesc<short2>(), cudaCreateChannelDesc<int>()};
  const cudaExtent sizes[] = {{32, 0, 0}, {4, 4, 0}, {4, 4, 2}, {4, 4, 2}};
  cudaArray_t arrays[4];
  cudaSurfaceObject_t s[4];
  for (int i = 0; i < 4; ++i) {
    cudaMalloc3DArray(&arrays[i], &formats[i], sizes[i], cudaArraySurfaceLoadStore | (i == 3 ? cudaArrayLayered : 0));
    cudaResourceDesc resource{};
    resource.res.array.array = arrays[i];
    cudaCreateSurfaceObject(&s[i], &resource);
  }
  paint<<<1, 32>>>(s[0], s[1], s[2], s[3]);
  look<<<1, 32>>>(s[0], s[1], s[2], s[3], results);
  uint4 out[64];
  TRY(cudaMemcpy(out, results, sizeof out, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 32; i += 3) printf("surfaces %d: %u %u %u %u %x %x\n", i, out[i].x, out[i].y, out[i].z, out[i].w, out[32 + i].x, out[32 + i].y);
  float corner[16] = {};
  TRY(cudaMemcpy2DArrayToArray(arrays[1], 0, 0, arrays[1], 32, 2, 32, 2));
  TRY(cudaMemcpy2DFromArray(corner, 32, arrays[1], 16, 1, 32, 2, cudaMemcpyDeviceToHost));
  VALUE(digest(corner, sizeof corner));
  TRY(cudaMemcpyFromArray(corner, arrays[1], 32, 0, 64, cudaMemcpyDeviceToHost));
  VALUE(digest(corner, sizeof corner));
  cudaMemcpy3DParms copy{arrays[2], {1, 2, 0}, {}, nullptr, {}, {corner, 12, 3, 2}, {3, 2, 2}, cudaMemcpyDeviceToHost};
  TRY(cudaMemcpy3D(&copy));
  VALUE(digest(corner, sizeof corner));
  copy.srcPos.x = 2;
  TRY(cudaMemcpy3D(&copy));
  TRY(cudaMemcpy2DToArray(arrays[1], 0, 0, out, 128, 128, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(arrays[1], 0, 3, out, 64, 64, 2, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(arrays[1], 0, 0, out, 16, 64, 2, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(arrays[1], 0, 0, out, 64, 64, 2, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy2DToArray(arrays[1], 0, 0, out, 64, 4, 2, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyToArray(arrays[1], 0, 0, out, 512, cudaMemcpyHostToDevice));
}

void mistakes() {
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>(), whole = cudaCreateChannelDesc<int>(), three{32, 32, 32, 0, kFloat};
  cudaArray_t array, integers;
  TRY(cudaMallocArray(&array, &three, 4, 4));
  TRY(cudaMallocArray(&array, &real, 0, 4));
  TRY(cudaMallocArray(&array, &real, 1 << 18, 4));
  TRY(cudaMalloc3DArray(&array, &real, {4, 0, 4}));
  TRY(cudaMalloc3DArray(&array, &real, {4, 5, 6}, cudaArrayCubemap));
  cudaMallocArray(&array, &real, 4, 4), cudaMallocArray(&integers, &whole, 4, 4);
  cudaTextureObject_t texture;
  cudaResourceDesc resource{};
  cudaTextureDesc plain{}, linear{}, unit{};
  linear.filterMode = cudaFilterModeLinear, unit.readMode = cudaReadModeNormalizedFloat;
  show("no array", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.array.array = array;
  show("floats read as normalised", cudaCreateTextureObject(&texture, &resource, &unit, nullptr));
  show("a surface with no flag", cudaCreateSurfaceObject(&texture, &resource));
  resource.res.array.array = integers;
  show("integers filtered", cudaCreateTextureObject(&texture, &resource, &linear, nullptr));
  show("32-bit integers read as normalised", cudaCreateTextureObject(&texture, &resource, &unit, nullptr));
  resource.resType = cudaResourceTypeLinear, resource.res.linear = {(char*)results + 4, real, 64};
  show("a start that is not aligned", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.linear = {&plain, real, 64};
  show("host memory", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.linear = {results, real, 1 << 26};
  show("more than was allocated", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.linear = {results, real, 64};
  show("a surface in linear memory", cudaCreateSurfaceObject(&texture, &resource));
  resource.resType = cudaResourceTypePitch2D, resource.res.pitch2D = {results, real, 5, 4, 20};
  show("a pitch that is not aligned", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  resource.res.pitch2D = {results, real, 16, 4, 32};
  show("a pitch below the width", cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  TRY(cudaDestroyTextureObject(0));
  TRY(cudaFreeArray(nullptr));
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%d, %d %d, %d %d %d, %d %d, %d %d %d, %d, %d %d, %d %d %d, %d %d\n", p.maxTexture1D, p.maxTexture2D[0], p.maxTexture2D[1], p.maxTexture3D[0], p.maxTexture3D[1], p.maxTexture3D[2],
         p.maxTexture1DLayered[0], p.maxTexture1DLayered[1], p.maxTexture2DLayered[0], p.maxTexture2DLayered[1], p.maxTexture2DLayered[2], p.maxTextureCubemap,
         p.maxSurface2D[0], p.maxSurface2D[1], p.maxTexture2DLinear[0], p.maxTexture2DLinear[1], p.maxTexture2DLinear[2], p.maxTexture2DGather[0], p.maxTexture2DGather[1]);
}

int main() {
  cudaMalloc(&coordinates, SAMPLES * sizeof(float4));
  cudaMalloc(&results, SAMPLES * sizeof(uint4));
  for (int shape = kLinear; shape <= kGather; ++shape) {
    for (const Format& format : kFormats) {
      printf("%s of %s:", kShapes[shape], format.name);
      for (int how = 0; how < (format.kind == kFloat || format.as_unit ? 4 : 2); ++how) {
        unsigned hash = 0;
        for (int mode = 0; mode < 7; mode += mode < 3 ? 1 : 3) hash = sample(Shape(shape), format, kSizes[shape], mode, how / 2, how % 2, hash);
        printf(" %08x", hash);
      }
      printf("\n");
    }
  }
  for (const size_t width : {512, 1000, 12345, 100000}) {
    for (int how = 0; how < 4; ++how) printf("%zu wide: %08x\n", width, sample(k1D, kFormats[0], {width, 0, 0}, 0, how / 2, how % 2, 0));
  }
  surfaces();
  mistakes();
  // MORE
}
