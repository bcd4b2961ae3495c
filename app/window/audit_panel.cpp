#include "app/window/audit_panel.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <utility>

namespace warpwatch::app {

void AuditPanel::start(const Session& session) {
  source_ = session.run()->trace.source;
  running_ = true;
  audit_.reset();
  error_.clear();
  worker_ = std::jthread([this, input = session.input(), settings = session.run()->settings,
                          words = session.look().words](std::stop_token stop) {
    std::optional<Audit> audit;
    std::string error;
    try {
      audit = audit_switches(input, settings, words, {.stop = std::move(stop)});
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    const std::scoped_lock lock(mutex_);
    running_ = false;
    audit_ = std::move(audit);
    error_ = std::move(error);
    glfwPostEmptyEvent();
  });
}

void AuditPanel::show_result(Session& session) const {
  const viz::Catalog& words = session.look().words;
  for (const SwitchAudit& entry : audit_->switches) {
    const std::string label =
        words("window.audit.entry", {{"line", entry.line}, {"text", entry.sentence}});
    if (ImGui::Selectable(label.c_str())) session.apply(viz::InspectLine{entry.line});
    for (const auto& [finding, text] : entry.errors) {
      ImGui::TextDisabled("%s", viz::sentence(words, text.message).c_str());
    }
  }
  for (const std::string& caveat : audit_->caveats) {
    ImGui::TextDisabled("%s", viz::sentence(words, caveat).c_str());
  }
}

void AuditPanel::show(Session& session) {
  const trace::Source& source = session.run()->trace.source;
  if (source.switches.empty()) return;
  const viz::Catalog& words = session.look().words;
  const std::scoped_lock lock(mutex_);
  ImGui::Separator();
  if (running_) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(words("window.audit.running").c_str());
    ImGui::SameLine();
    if (ImGui::Button(words("frame.cancel").c_str())) worker_.request_stop();
  } else if (audit_ && source == source_) {
    show_result(session);
  } else {
    if (!error_.empty() && source == source_) ImGui::TextDisabled("%s", error_.c_str());
    if (ImGui::Button(words("window.audit.start").c_str())) start(session);
  }
}

}  // namespace warpwatch::app
