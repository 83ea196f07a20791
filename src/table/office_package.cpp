#include "table/office_package.hpp"

#include <algorithm>

#include "prospect/error.hpp"

#ifdef PROSPECT_HAS_ORCUS
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <orcus/sax_parser.hpp>
#include <orcus/zip_archive.hpp>
#include <orcus/zip_archive_stream.hpp>
#include <utility>

#include "base/limits.hpp"
#endif

namespace prospect {

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute) return value;
  }
  return {};
}

void OfficePackage::refuse() const {
  throw InputError(name_ +
                   " is a damaged workbook, or a zip archive of another kind; copy it again, or "
                   "save the table as .xlsx or CSV");
}

#ifdef PROSPECT_HAS_ORCUS
namespace {

/// Keeps the open elements, and passes each one on when it closes.
class ElementCollector : public orcus::sax_handler {
 public:
  explicit ElementCollector(const OfficePackage::Visitor& visitor) : visitor_(visitor) {}

  // The parser reports an element's attributes before its start.
  void attribute(const orcus::sax::parser_attribute& one) {
    next_.attributes.emplace_back(one.name, one.value);
  }
  void start_element(const orcus::sax::parser_element& element) {
    next_.name = element.name;
    open_.push_back(std::exchange(next_, {}));
  }
  void characters(std::string_view text, bool /*transient*/) {
    if (!open_.empty()) open_.back().text += text;
  }
  void end_element(const orcus::sax::parser_element& /*element*/) {
    if (open_.empty()) return;
    visitor_(open_.back(), std::span(open_).first(open_.size() - 1));
    open_.pop_back();
  }

  [[nodiscard]] bool is_complete() const { return open_.empty(); }

 private:
  const OfficePackage::Visitor& visitor_;
  XmlElement next_;
  std::vector<XmlElement> open_;
};

// The next two functions serve liborcus both before and after its interface changed in 0.18.

std::vector<unsigned char> unzip_part(const auto& archive, const std::string& part) {
  if constexpr (requires { archive.read_file_entry(part); }) {
    return archive.read_file_entry(part);
  } else {
    std::vector<unsigned char> bytes;
    archive.read_file_entry(part, bytes);
    return bytes;
  }
}

template <class Handler>
void parse_xml(std::string_view xml, Handler& handler) {
  using Parser = orcus::sax_parser<Handler>;
  if constexpr (std::is_constructible_v<Parser, std::string_view, Handler&>) {
    Parser(xml, handler).parse();
  } else {
    Parser(xml.data(), xml.size(), handler).parse();
  }
}

/// Returns a part's record in the zip's central directory, or null. liborcus neither verifies the
/// checksum nor tells the size before it allocates, so both are taken from here.
const unsigned char* directory_record(std::string_view zip, const std::string& part) {
  constexpr std::size_t kNameOffset = 46;
  for (std::size_t at = zip.size();
       (at = zip.rfind(part, at - 1)) != std::string_view::npos && at >= kNameOffset;) {
    const std::string_view record = zip.substr(at - kNameOffset);
    const auto* bytes = reinterpret_cast<const unsigned char*>(record.data());
    if (record.starts_with("PK\1\2") && boost::endian::load_little_u16(bytes + 28) == part.size())
      return bytes;
  }
  return nullptr;
}

}  // namespace

bool OfficePackage::is_supported() { return true; }

void OfficePackage::visit(const std::string& part, const Visitor& visitor) const try {
  const unsigned char* record = directory_record(bytes_, part);
  if (record == nullptr) refuse();
  const std::uint32_t checksum = boost::endian::load_little_u32(record + 16);
  const std::size_t size = boost::endian::load_little_u32(record + 24);
  if (boost::endian::load_little_u32(record + 20) > bytes_.size()) refuse();  // The packed size.
  require_memory(static_cast<double>(size), name_);

  orcus::zip_archive_stream_blob stream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                        bytes_.size());
  orcus::zip_archive archive(&stream);
  archive.load();
  std::vector<unsigned char> xml = unzip_part(archive, part);
  boost::crc_32_type found;
  found.process_bytes(xml.data(), std::min(size, xml.size()));
  if (xml.size() < size || found.checksum() != checksum) refuse();

  // liborcus reads past the end of a part that stops within a tag. The quotes close any value that
  // is open, and it then throws at the brackets. In a whole part it stops before it reaches them.
  constexpr std::string_view kGuard = "\"'<<<<<<";
  xml.resize(size);
  xml.insert(xml.end(), kGuard.begin(), kGuard.end());
  ElementCollector collector(visitor);
  parse_xml({reinterpret_cast<const char*>(xml.data()), xml.size()}, collector);
  if (!collector.is_complete()) refuse();
} catch (const orcus::zip_error&) {
  refuse();
} catch (const orcus::general_error&) {
  refuse();
}

#else

bool OfficePackage::is_supported() { return false; }

void OfficePackage::visit(const std::string& /*part*/, const Visitor& /*visitor*/) const {
  throw InputError(name_ +
                   " is a workbook or a zip archive, and this prospect was built without liborcus; "
                   "save the table as CSV, or install liborcus-dev and build again");
}

#endif

}  // namespace prospect
