#include "app/cli/doctor.hpp"

#include <string>

#include "app/cli/terminal.hpp"
#include "app/cli/window_program.hpp"
#include "capture/diagnosis.hpp"
#include "capture/machine.hpp"
#include "capture/process/child.hpp"

namespace warpwatch::app {
namespace {

std::string describe_opengl() {
  const trace::Outcome outcome = capture::run_child({.arguments = {window_program(), "doctor"},
                                                     .timeout = std::chrono::seconds(20)})
                                     .outcome;
  std::string answer = outcome.standard_output + outcome.standard_error;
  answer = answer.substr(0, answer.find('\n'));
  // The row is already headed "OpenGL".
  if (answer.starts_with("OpenGL")) answer.erase(0, answer.find(' ') + 1);
  if (!outcome.succeeded()) throw Error(answer + "; run, report and lessons work without it");
  return answer;
}

}  // namespace

void print_diagnosis(const Observer& observer) {
  print_plainly(capture::diagnose(observer), stdout);
  print_plainly(capture::diagnosis_row("OpenGL", describe_opengl), stdout);
}

}  // namespace warpwatch::app
