#include "report/html.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace prospect {
namespace {

constexpr std::string_view kStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:1080px;
  margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;margin-bottom:.3rem}
h2{font-size:1.15rem;margin:2rem 0 .5rem;break-after:avoid}
.remark{color:#555;font-size:.88rem}
.warning{border-left:4px solid #d55e00;padding:.3rem .7rem;background:#fdf3ea}
table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:.9rem}
th,td{padding:.2rem .6rem;text-align:right;border-bottom:1px solid #ddd;overflow-wrap:normal}
th{border-bottom:2px solid #555;vertical-align:bottom}
th:first-child,td:first-child,.settings td,.settings th{text-align:left}
.settings td{overflow-wrap:anywhere}.settings td:first-child{white-space:nowrap}
.wide{overflow-x:auto}
tr,figure{break-inside:avoid}
figure{margin:0}
figcaption{font-weight:600;font-size:.9rem}
.charts,.frames{display:grid;gap:1rem}
.charts{grid-template-columns:repeat(auto-fill,minmax(min(100%,400px),1fr))}
.frames{grid-template-columns:repeat(auto-fill,minmax(290px,1fr))}
figure>svg{width:100%;display:block}
svg text{font:12px system-ui,sans-serif;fill:#333}
.legend{display:flex;flex-wrap:wrap;gap:.2rem 1.3rem;margin:.5rem 0;font-size:.9rem;break-after:avoid}
.legend svg{vertical-align:middle;margin-right:.35rem}
@media print{body{margin:0;font-size:12px}th,td{padding:.15rem .3rem}
  .charts,.frames{grid-template-columns:1fr 1fr}}
)";

}  // namespace

Markup escape(std::string_view text) {
  Markup escaped;
  for (const char c : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped.text += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

Markup element(std::string_view name, const Markup& inner, std::string_view style) {
  const std::string attribute = style.empty() ? "" : fmt::format(" class=\"{}\"", style);
  return {fmt::format("<{0}{1}>{2}</{0}>\n", name, attribute, inner.text)};
}

Markup element(std::string_view name, std::string_view text, std::string_view style) {
  return element(name, escape(text), style);
}

Markup table(const std::vector<Texts>& rows, std::string_view style) {
  Markup all;
  for (const Texts& row : rows) {
    const bool heads = &row == rows.data();
    Markup cells;
    for (const std::string& cell : row) cells += element(heads ? "th" : "td", cell);
    all += heads ? element("thead", element("tr", cells)) : element("tr", cells);
  }
  return element("div", element("table", all, style), "wide");
}

std::string fixed(double value, int decimals) {
  return std::isnan(value) ? "–" : fmt::format("{:.{}f}", value, decimals);
}

std::string page(std::string_view title, const Markup& body) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
{}<style>{}</style>
</head>
<body>
{}{}</body>
</html>
)",
                     element("title", title).text, kStyle, element("h1", title).text, body.text);
}

}  // namespace prospect
