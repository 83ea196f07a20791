#include <filesystem>

#include "base/text.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

/// The tutorial shows the first lines and some columns, and rounds its numbers.
void expect_as_shown(const std::string& printed, const std::string& shown) {
  const std::vector<Record> lines = parse_csv(printed);
  std::size_t i = 0;
  for (const Record& line : parse_csv(shown)) {
    for (const auto& [name, cell] : line) {
      const std::string& real = lines.at(i).at(name);
      if (const auto number = parse_number(cell)) {
        EXPECT_NEAR(std::stod(real), *number, 0.006) << name;
      } else {
        EXPECT_EQ(real, cell);
      }
    }
    ++i;
  }
}

TEST(Tutorial, ItsCommandsRunAndPrintWhatItShows) {
  const Scratch scratch;
  const std::string page = read_file(source("docs/tutorial.md"));
  const std::string setting =
      "cd " + scratch.path("") +
      "; PATH=" + std::filesystem::path(launch("prospect")[0]).parent_path().string() + ":$PATH\n";
  std::string printed;
  int checked = 0;
  for (std::size_t at = 0; (at = page.find("\n```", at)) != std::string::npos;) {
    const std::size_t start = page.find('\n', at + 1) + 1;
    const std::size_t end = page.find("\n```", start);
    const std::string block = page.substr(start, end - start);
    if (page.compare(at, 7, "\n```sh\n") == 0) {
      const Outcome outcome = Process({"/bin/sh", "-ec", setting + block}).wait();
      ASSERT_EQ(outcome.status, 0) << block << outcome.err;
      printed = outcome.out;
    } else {
      expect_as_shown(printed, block);
      ++checked;
    }
    at = end + 1;
  }
  EXPECT_GE(checked, 3);
}

}  // namespace
}  // namespace prospect::test
