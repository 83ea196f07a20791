#include "table/reading.hpp"

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {

void require_known_rules(Index rules, const std::string& path) {
  if (rules >= 1 && rules <= Reading::kLatestRules) return;
  throw InputError(
      printable(path) +
      " was made by a later prospect, which reads tables by other rules; use that version");
}

}  // namespace prospect
