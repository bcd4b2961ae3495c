// Families of kernels that do one job in several ways, to which the time model is held.
// Arguments pick families or cases, such as "scans" or "scans/tree".
#include "applications.cuh"
#include "fitting.cuh"
#include "micro.cuh"
#include "newer.cuh"
#include "products.cuh"
#include "unseen.cuh"
#include "validation.cuh"

int main(int argc, char** argv) {
  wanted.assign(argv + 1, argv + argc);
  // The fitting half.
  run_family("micro", micro);
  run_family("tensor-micro", tensor_micro);
  run_family("products", products);
  run_family("transposes", transposes);
  run_family("reductions", reductions);
  run_family("histograms", histograms);
  run_family("branches", branches);
  // The validation half.
  run_family("scans", scans);
  run_family("stencils", stencils);
  run_family("layouts", layouts);
  run_family("block-sizes", block_sizes);
  run_family("matrix-vector", matrix_vector);
  run_family("bodies", bodies);
  run_family("softmaxes", softmaxes);
  run_family("divergence", divergence);
  run_family("filters", filters);
  run_family("tables", tables);
  run_family("tensor-products", tensor_products);
  run_family("pipelines", pipelines);
  run_family("gemms", gemms);
  run_family("dots", dots);
  run_family("images", images);
  run_family("convolutions", convolutions);
  run_family("fractals", fractals);
  run_family("strides", strides);
  run_family("sparse", sparse);
  // The unseen families.
  run_family("blurs", blurs);
  run_family("norms", norms);
  run_family("sorts", sorts);
  run_family("clusters", clusters);
  run_family("darts", darts);
}
