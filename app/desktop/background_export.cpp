#include "app/desktop/background_export.hpp"

namespace warpwatch::app {

BackgroundExport::BackgroundExport(const player::Session& session,
                                   const std::function<Export(const player::Session&)>& plan,
                                   std::function<void()> wake)
    : host_(std::move(wake)),
      session_(session.copy(host_)),
      export_(plan(*session_)),
      job_(host_.threads, [this](const Observer& observer) {
        export_.write(
            [&](const viz::Scene& scene, int width, int height) {
              Shot shot([&](const Camera& camera) { return camera(scene, width, height); });
              return ask_for_picture(std::move(shot), observer.stop);
            },
            host_.fonts, observer);
        return export_.files();
      }) {}

viz::Image BackgroundExport::ask_for_picture(Shot shot, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wanted_ = &shot;
  host_.threads.wake();
  served_.wait(lock, stop, [this] { return wanted_ == nullptr; });
  wanted_ = nullptr;
  if (stop.stop_requested()) throw Cancelled();
  return shot.get_future().get();
}

void BackgroundExport::serve(const Camera& camera) {
  const std::scoped_lock lock(mutex_);
  if (!wanted_) return;
  (*std::exchange(wanted_, nullptr))(camera);
  ++pictures_;
  served_.notify_one();
}

viz::Activity BackgroundExport::activity(const viz::Catalog& words) const {
  return {words("export.saving",
                {{"path", first_file_.string()}, {"pictures", std::max(pictures_, 1)}})};
}

std::string BackgroundExport::outcome(const viz::Catalog& words) {
  const auto result = job_.take();
  if (!result.value) return result.error.empty() ? words("export.cancelled") : result.error;
  return words("export.saved", {{"count", result.value->size()}, {"path", first_file_.string()}});
}

}  // namespace warpwatch::app
