#include "player/disassembly.hpp"

#include <utility>

namespace warpwatch::player {

void Disassembly::fill_in(Host host, const std::shared_ptr<const Run>& run,
                          viz::Inspection& inspection) {
  if (inspection.ptx.empty()) return;
  if (run_.lock() != run) {
    run_ = run;
    result_ = {};
    job_ = std::make_unique<Job<trace::MachineCode>>(
        host.executor, [&traces = host.traces, run](const Observer& observer) {
          return traces.disassemble(run->trace, observer);
        });
  }
  inspection.why_no_sass = result_.error;
  if (result_.value) inspection.sass = (*result_.value)[inspection.line];
}

bool Disassembly::take_news(bool waits) {
  if (!job_ || !(waits || job_->finished())) return false;
  result_ = std::exchange(job_, nullptr)->take();
  return true;
}

}  // namespace warpwatch::player
