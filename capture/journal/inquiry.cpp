#include "capture/journal/inquiry.hpp"

#include <fstream>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/codec.hpp"

namespace warpwatch::capture {
namespace {

constexpr const char *kQuestionFile = "question", *kAnswersFile = "answers";

}  // namespace

void write_inquiry(const std::filesystem::path& folder, const Inquiry& inquiry) {
  ByteWriter writer;
  writer.put_text(trace::encode(trace::Trace{.regions = inquiry.regions}));
  writer.put<std::uint8_t>(inquiry.has_no_races);
  writer.put(inquiry.cell.value_or(trace::Cell{}).address);
  writer.put(inquiry.cell ? inquiry.cell->bytes : 0);
  writer.put_text(inquiry.cell_name);
  writer.put(inquiry.blocks.size());
  for (const auto& [launch, blocks] : inquiry.blocks) {
    writer.put(launch);
    writer.put_array(blocks);
  }
  for (const std::string& ptx : inquiry.unoptimised_ptx) writer.put_text(ptx);
  write_file(folder / kQuestionFile, writer.bytes());
  write_file(folder / kAnswersFile, "");
}

std::optional<Inquiry> take_inquiry(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / kQuestionFile)) return {};
  const std::string bytes = read_file(folder / kQuestionFile);
  std::filesystem::remove(folder / kQuestionFile);
  ByteReader reader(bytes);
  Inquiry inquiry{trace::decode<trace::Trace>(reader.get_text()).regions};
  inquiry.has_no_races = reader.get<std::uint8_t>() != 0;
  const trace::Cell cell{reader.get<trace::Address>(), reader.get<std::uint32_t>()};
  if (cell.bytes > 0) inquiry.cell = cell;
  inquiry.cell_name = reader.get_text();
  for (auto left = reader.get<std::size_t>(); left > 0; --left) {
    const auto launch = reader.get<trace::LaunchId>();
    inquiry.blocks[launch] = reader.get_array<trace::BlockIndex>();
  }
  while (reader.remaining() > 0) inquiry.unoptimised_ptx.emplace_back(reader.get_text());
  return inquiry;
}

void add_answer(const std::filesystem::path& folder, const trace::Flow& flow) {
  ByteWriter writer;
  trace::put_flow(writer, flow);
  std::ofstream file(folder / kAnswersFile, std::ios::binary | std::ios::app);
  if (!(file << writer.bytes() << std::flush)) throw Error("no room is left for what was followed");
}

std::vector<trace::Flow> read_answers(const std::filesystem::path& folder) {
  const std::string bytes = read_file(folder / kAnswersFile);
  std::vector<trace::Flow> answers;
  for (ByteReader reader(bytes); reader.remaining() > 0;) {
    answers.push_back(trace::get_flow(reader));
  }
  return answers;
}

}  // namespace warpwatch::capture
