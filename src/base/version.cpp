#include "prospect/version.hpp"

namespace prospect {

std::string_view version() { return PROSPECT_VERSION; }

}  // namespace prospect
