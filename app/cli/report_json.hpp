// The `--json` of `run`, `report`, `audit` and `profile`.
// Scripts rely on its names: add, never rename.
#pragma once

#include <string>

#include "analysis/time/profile.hpp"
#include "analysis/verdict.hpp"
#include "app/runs/audit.hpp"
#include "base/error.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::app {

/// Bytes of the program's output that are not UTF-8 become U+FFFD.
std::string report_json(const viz::Catalog& text, const trace::Trace& trace,
                        const analysis::Analysis& analysis, analysis::Verdict verdict);

std::string audit_json(const Audit& audit);

/// `earlier` is the profile of `against`, if that is not null.
std::string profile_json(const viz::Catalog& text, const trace::Trace& trace,
                         const analysis::Profile& profile, const trace::Trace* against,
                         const analysis::Profile& earlier);

std::string failure_json(const Error& error);

}  // namespace warpwatch::app
