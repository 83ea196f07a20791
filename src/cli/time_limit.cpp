#include "cli/time_limit.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "run/signals.hpp"

namespace prospect {
namespace {

/// The job that starts each rank's own timer. A worker that is inside a long task reads no
/// messages, so the master could not stop it in time.
struct StartClock {
  static constexpr std::string_view kName = "starting the clock";
  double seconds = 0;

  void fields(auto& archive) { archive(seconds); }
  [[nodiscard]] Index run(Index rank) const {
    stop_after(seconds);
    return rank;
  }
};

}  // namespace

Option time_limit_option() {
  return {"time-limit", "TIME",
          "stop with exit code 75 after this long: seconds, or 90m, 2h, 1:30:00"};
}

std::optional<double> read_seconds(const Arguments& arguments, const std::string& option) {
  const auto text = arguments.text(option);
  if (!text) return {};
  const std::size_t unit =
      text->empty() ? std::string::npos : std::string_view("smhd").find(text->back());
  const std::vector<std::string> parts =
      split(unit == std::string::npos ? *text : text->substr(0, text->size() - 1), ':');
  double seconds = 0;
  for (const std::string& part : parts)
    seconds = 60 * seconds +
              (part.starts_with('-') ? std::nan("") : parse_number(part).value_or(std::nan("")));
  if (unit != std::string::npos)
    seconds *= parts.size() == 1 ? std::array{1, 60, 3600, 86'400}.at(unit) : 0;
  if (seconds > 0 && parts.size() <= 3) return seconds;
  throw InputError(
      fmt::format("--{} is {}; give a time such as 45, 90m, 2h or 1:30:00", option, quote(*text)));
}

void start_clock(const Context& context) {
  if (const auto seconds = read_seconds(context.arguments, "time-limit"))
    context.dispatcher.everywhere(StartClock{*seconds});
}

}  // namespace prospect
