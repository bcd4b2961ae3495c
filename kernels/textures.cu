// A picture of 4 x 2 texels is enlarged to 8 x 4 pixels.
#include <cstdio>

#define LINEAR 1

__global__ void enlarge(
    cudaTextureObject_t image,
    float* out) {
  int x = threadIdx.x, y = threadIdx.y;
  float u = (x + 1.5f) / 2;
  float v = (y + 1.5f) / 2;
  out[y * 8 + x] =
      tex2D<float>(image, u, v);
}

int main() {
  const float shades[2][4] = {{0, 16, 32, 48}, {64, 80, 96, 112}};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t picture;
  cudaMallocArray(&picture, &format, 4, 2);
  cudaMemcpy2DToArray(picture, 0, 0, shades, sizeof shades[0], sizeof shades[0], 2,
                      cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = picture;
  cudaTextureDesc reading = {{cudaAddressModeClamp, cudaAddressModeClamp}};
  reading.filterMode = LINEAR ? cudaFilterModeLinear : cudaFilterModePoint;
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &reading, nullptr);

  float pixels[32], *out;
  cudaMalloc(&out, sizeof pixels);
  enlarge<<<1, dim3(8, 4)>>>(image, out);
  cudaMemcpy(pixels, out, sizeof pixels, cudaMemcpyDeviceToHost);

  printf("The first pixel is %g and the last %g.\n", pixels[0], pixels[31]);
  return pixels[0] != (LINEAR ? 20 : 0) || pixels[31] != 112;
}
