#include "prospect/error.hpp"

#include <cctype>

namespace prospect {

std::string InputError::message(const std::function<std::string(std::string_view)>& spell) const {
  const std::string_view text = what();
  const auto is_letter = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string spelled;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size();) {
    if (!quoted && text.substr(i).starts_with("--") && is_letter(i + 2)) {
      const std::size_t first = i += 2;
      while (is_letter(i) || (is_letter(i + 1) && text[i] == '-')) ++i;
      spelled += spell(text.substr(first, i - first));
      continue;
    }
    // An apostrophe, as in "the pool's", opens no quotation and closes none.
    if (text[i] == '\'') quoted = quoted ? is_letter(i + 1) : !is_letter(i - 1);
    spelled += text[i++];
  }
  return spelled;
}

}  // namespace prospect
