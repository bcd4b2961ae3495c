// Puts findings and verdicts into words.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/verdict.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// What one witness did, to show at its line.
struct Remark {
  Line line = 0;
  std::string text;
};

struct FindingText {
  /// A few words, such as "Race in shared memory".
  std::string title;
  /// One sentence each, in lower case and with no full stop, as a compiler writes.
  std::string message, fix;
  /// The other lines involved.
  std::vector<Remark> remarks;
};

/// Takes a finding of `analysis::analyse`.
FindingText describe(const Catalog& text, const trace::Trace& trace, const trace::Finding& finding);

/// A finding's message or fix, which is worded as a compiler would, as a sentence.
std::string sentence(const Catalog& words, std::string text);

/// Such as "Right by luck".
std::string verdict_title(const Catalog& text, analysis::Verdict verdict);

}  // namespace warpwatch::viz
