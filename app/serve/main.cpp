// The part of Warpwatch that needs an HTTP library. `warpwatch` hands over to it with the same
// arguments.
#include "app/serve/server.hpp"

int main(int argc, char** argv) {
  using namespace warpwatch::app;
  return run_command_line(argc, argv, [](const Invocation& invocation) {
    serve(invocation);
    return kExitClean;
  });
}
