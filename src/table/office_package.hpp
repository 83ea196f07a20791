// The container of an .xlsx file: a zip archive whose parts are XML. This is the only code that
// uses liborcus, and a build may lack it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prospect {

/// An element with its attributes and its own text. Names are given without their namespace prefix.
struct XmlElement {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string>> attributes;
  std::string text;

  /// Returns the value of an attribute, or an empty text if the element lacks it.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
};

class OfficePackage {
 public:
  /// Receives an element once it is closed, and its ancestors from the root down.
  using Visitor = std::function<void(const XmlElement&, std::span<const XmlElement> ancestors)>;

  /// Returns whether this build can read packages.
  static bool is_supported();

  /// The bytes must outlive the package. `name` is for messages.
  OfficePackage(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  /// Visits every element of a part, such as "xl/workbook.xml". Throws InputError.
  void visit(const std::string& part, const Visitor& visitor) const;

  /// Throws the InputError for a package that is not a sound workbook.
  [[noreturn]] void refuse() const;

 private:
  std::string name_;
  std::string_view bytes_;
};

}  // namespace prospect
