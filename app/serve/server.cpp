#include "app/serve/server.hpp"

#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <semaphore>

#include "app/cli/terminal.hpp"
#include "app/pages/html.hpp"
#include "app/pages/page_maker.hpp"
#include "app/serve/runs.hpp"
#include "base/digest.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "source/decode.hpp"

namespace warpwatch::app {
namespace {

using httplib::Request;
using httplib::Response;
using httplib::StatusCode;

/// One may still be stopping while the next begins.
constexpr int kMostRuns = 2;
constexpr const char* kLoopback = "127.0.0.1";

std::string new_token() {
  std::string bytes(24, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size())) !=
      1) {
    throw Error("this machine gives no random numbers for a token");
  }
  std::string token = base64(bytes);
  std::ranges::replace(token, '+', '-');
  std::ranges::replace(token, '/', '_');
  return token;
}

/// With any port, since `ssh -L` may use another. A foreign name may be one that was bound to
/// loopback by someone else's page.
bool names_loopback(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos &&
      host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos) {
    host = host.substr(0, colon);
  }
  return host == kLoopback || host == "localhost" || host == "[::1]";
}

void refuse(Response& response, int status, const std::string& why) {
  response.status = status;
  response.set_content(why, "text/plain; charset=utf-8");
}

void answer_json(Response& response, const nlohmann::json& fields) {
  response.set_content(fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                       "application/json");
}

std::string served_page() {
  PageMaker page(
      {.note = [](std::string_view note) { print_plainly(std::string(note) + "\n", stderr); }});
  page.add_course(player::load_lessons(disk()), {.device = player::DeviceChoice::kRecorded});
  return page.html(true);
}

class Server {
 public:
  Server(const Invocation& invocation, const std::filesystem::path& root, std::string first)
      : invocation_(invocation), folder_(root), first_(std::move(first)) {
    // The library's own choice would let another user's server share the port.
    http_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    http_.set_payload_max_length(source::kLargestSource);
    http_.set_default_headers({{"Cache-Control", "no-store"},
                               {"X-Content-Type-Options", "nosniff"},
                               {"X-Frame-Options", "DENY"}});
    http_.set_pre_routing_handler(std::bind_front(&Server::guard, this));
    http_.set_exception_handler(explain_failure);
    http_.Get("/", [this](const Request&, Response& response) {
      response.set_content(page_, "text/html");
    });
    http_.Get("/files", std::bind_front(&Server::list, this));
    http_.Get("/file", std::bind_front(&Server::read, this));
    http_.Put("/file", httplib::Server::Handler(std::bind_front(&Server::write, this)));
    http_.Post("/run", httplib::Server::Handler(std::bind_front(&Server::run, this)));
  }

  void listen() {
    const int asked = invocation_.port;
    const int port = asked == 0                             ? http_.bind_to_any_port(kLoopback)
                     : http_.bind_to_port(kLoopback, asked) ? asked
                                                            : -1;
    if (port < 0) {
      throw Error("port " + std::to_string(asked) +
                  " is taken; name another with --port, or 0 for any");
    }
    const std::string number = std::to_string(port);
    std::array<char, 256> machine{};
    gethostname(machine.data(), machine.size() - 1);
    const passwd* const user = getpwuid(getuid());
    print_plainly("http://127.0.0.1:" + number + "/?token=" + token_ +
                      "\nFrom another computer, first run:  ssh -L " + number +
                      ":127.0.0.1:" + number + " " +
                      (user ? user->pw_name + std::string("@") : "") + machine.data() +
                      "\nWhoever has that address can run code as you. Ctrl+C ends this.\n",
                  stdout);
    std::fflush(stdout);
    http_.listen_after_bind();
  }

 private:
  bool is_token(const std::string& given) const {
    return given.size() == token_.size() &&
           CRYPTO_memcmp(given.data(), token_.data(), token_.size()) == 0;
  }

  httplib::Server::HandlerResponse guard(const Request& request, Response& response) const {
    constexpr std::string_view kBearer = "Bearer ";
    const std::string host = request.get_header_value("Host"),
                      proof = request.get_header_value("Authorization");
    if (!names_loopback(host) ||
        (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)) {
      refuse(response, StatusCode::Forbidden_403,
             "This server answers only its own page, at 127.0.0.1 or localhost.");
    } else if (!is_token(proof.starts_with(kBearer) ? proof.substr(kBearer.size())
                                                    : request.get_param_value("token"))) {
      refuse(response, StatusCode::Forbidden_403,
             "Open the whole address that warpwatch serve printed, with its token.");
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    // Its body was not read, and must not pass for another request.
    response.set_header("Connection", "close");
    return httplib::Server::HandlerResponse::Handled;
  }

  static void explain_failure(const Request& /*request*/, Response& response,
                              const std::exception_ptr& thrown) try {
    std::rethrow_exception(thrown);
  } catch (const OutsideFolder& error) {
    refuse(response, StatusCode::Forbidden_403, error.what());
  } catch (const std::exception& error) {
    refuse(response, StatusCode::BadRequest_400, error.what());
  }

  void list(const Request& /*request*/, Response& response) const {
    answer_json(response, {{"id", digest({folder_.root()})},
                           {"files", folder_.sources()},
                           {"first", first_},
                           {"project", project_name(folder_)}});
  }

  void read(const Request& request, Response& response) const {
    const auto [text, version] = folder_.read(request.get_param_value("path"));
    answer_json(response, {{"text", text}, {"version", version}});
  }

  void write(const Request& request, Response& response) {
    VersionedText file{request.body, request.get_param_value("version")};
    if (!folder_.write(request.get_param_value("path"), file)) {
      response.status = StatusCode::Conflict_409;
    }
    response.set_content(file.version, "text/plain");
  }

  void run(const Request& request, Response& response) {
    const player::ServedRun asked = player::parse_served_run(request.body);
    if (!seats_.try_acquire_for(std::chrono::seconds(2))) {
      return refuse(response, StatusCode::TooManyRequests_429, "Two runs are under way already.");
    }
    const auto answer = [this, asked](std::size_t /*offset*/, httplib::DataSink& sink) {
      serve_run(invocation_, folder_, asked,
                [&](const std::string& line) { return sink.write(line.data(), line.size()); });
      sink.done();
      return true;
    };
    response.set_chunked_content_provider("application/x-ndjson", answer,
                                          [this](bool) { seats_.release(); });
  }

  const Invocation& invocation_;
  ServedFolder folder_;
  std::string first_;
  const std::string token_ = new_token(), page_ = served_page();
  std::counting_semaphore<kMostRuns> seats_{kMostRuns};
  httplib::Server http_;
};

}  // namespace

void serve(const Invocation& invocation) {
  const std::filesystem::path named = real_path(invocation.input);
  if (!disk().exists(named)) {
    throw Error(Failure::kFile, "there is no file or folder '" + invocation.input + "'");
  }
  const bool is_folder = disk().is_folder(named);
  const std::filesystem::path root = is_folder ? named : named.parent_path();
  // The programs' relative paths then mean what they do in the folder.
  Invocation there = invocation;
  for (auto* folders : {&there.run.include_folders, &there.run.library_folders}) {
    for (std::filesystem::path& folder : *folders) folder = real_path(folder);
  }
  std::filesystem::current_path(root);
  Server(there, root, is_folder ? "" : named.filename()).listen();
}

}  // namespace warpwatch::app
