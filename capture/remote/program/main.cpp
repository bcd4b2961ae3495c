// warpwatch-capture [--slurm OPTION...]: what runs on the far side. It needs only the CUDA Toolkit.
#include <csignal>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "capture/diagnosis.hpp"
#include "capture/remote/messages.hpp"
#include "capture/remote/program/orders.hpp"
#include "capture/remote/program/slurm.hpp"
#include "capture/remote/program/streams.hpp"
#include "source/encodings.hpp"

namespace warpwatch {

// All text comes decoded, which spares sending ICU's 35 MB.
std::string source::likeliest_encoding(std::string_view /*bytes*/) { return "UTF-8"; }
std::string source::to_utf8(std::string_view bytes, const std::string& /*encoding*/) {
  return std::string(bytes);
}

namespace capture {
namespace {

using namespace std::chrono_literals;

void tell(Topic topic, std::string_view content) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  // A run that a signal cut short must not pass for a result.
  if (!is_told_to_end) write_now(encode_message(topic, content), stdout);
}

std::string answer_to(const Message& question, const std::stop_token& stop) {
  if (question.topic == Topic::kOffer) return missing_files(question.content);
  if (question.topic == Topic::kAskForGpu) return has_gpu_here() ? "yes" : "";
  if (question.topic == Topic::kAskForDiagnosis) return diagnose_here();
  std::string told;
  const auto tell_progress = [&](const Progress& progress) {
    const std::string news = encode_progress(progress);
    if (std::exchange(told, news) != news) tell(Topic::kProgress, news);
  };
  return carry_out(question.content, {tell_progress, std::bind_front(tell, Topic::kOutput),
                                      std::bind_front(tell, Topic::kErrorOutput),
                                      std::bind_front(tell, Topic::kNote), stop});
}

void answer(const std::stop_token& stop, const std::vector<std::string>& files,
            const Message& question) try {
  for (const std::string& file : files) keep_file(file);
  tell(Topic::kAnswer, answer_to(question, stop));
} catch (const std::exception&) {
  tell(Topic::kFailure, encode_failure());
}

void serve_questions() {
  write_now("\n" + std::string(kGreeting) + "\n", stdout);
  // Its end stops the run, which then removes its folders.
  std::jthread work;
  std::vector<std::string> files;
  std::string input;
  auto last_heard = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - last_heard < kLongestSilence) {
    const std::size_t had = input.size();
    if (!take_input(input, 100ms)) return;
    if (input.size() > had) last_heard = std::chrono::steady_clock::now();
    while (std::optional<Message> message = take_message(input)) {
      if (message->topic == Topic::kCancel) {
        work.request_stop();
      } else if (message->topic == Topic::kFile) {
        files.push_back(std::move(message->content));
      } else if (message->topic != Topic::kAlive) {
        work = std::jthread(answer, std::exchange(files, {}), std::move(*message));
      }
    }
  }
}

}  // namespace
}  // namespace capture
}  // namespace warpwatch

int main(int argc, char** argv) try {
  using namespace warpwatch::capture;
  // Handled, not ignored, so that the user's program gets them as usual.
  for (const int signal : {SIGTERM, SIGHUP, SIGPIPE}) {
    std::signal(signal, [](int) { is_told_to_end = true; });
  }
  for (const int signal : {SIGINT, SIGXFSZ}) std::signal(signal, [](int) {});
  if (argc > 1) {
    relay_to_job({argv + 2, argv + argc});
  } else {
    serve_questions();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
