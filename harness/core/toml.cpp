#include "harness/core/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "harness/core/text.hpp"

namespace snag {
namespace {

Source source_of(const toml::source_region& region) {
  return {region.path ? *region.path : "", static_cast<int>(region.begin.line),
          static_cast<int>(region.begin.column)};
}

/// Nodes are moved, as a copy would forget its line.
void overlay(toml::table& base, toml::table& changes) {
  for (auto&& [key, value] : changes) {
    if (value.is_table() && base[key].is_table())
      overlay(*base[key].as_table(), *value.as_table());
    else
      value.visit([&, &name = key](auto& node) { base.insert_or_assign(name, std::move(node)); });
  }
}

}  // namespace

struct Toml::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value;
  std::string key;

  [[nodiscard]] Toml child(const toml::node& node, std::string_view name) const {
    return Toml(std::make_shared<Node>(Node{document, &node, std::string(name)}));
  }
  [[nodiscard]] static const toml::table& table(const Toml& toml) {
    if (!toml.node_->value->is_table()) toml.expected("a table");
    return *toml.node_->value->as_table();
  }
};

Toml Toml::parse(const std::string& text, const std::string& file, const std::string& variant) {
  try {
    auto document = std::make_shared<toml::table>(toml::parse(text, file));
    if (toml::table* changes = (*document)["variant"][variant].as_table()) {
      toml::table own = std::move(*changes);
      overlay(*document, own);
    }
    return Toml(std::make_shared<Node>(Node{document, document.get(), "the file"}));
  } catch (const toml::parse_error& error) {
    throw InputError(source_of(error.source()), std::string(error.description()));
  }
}

Source Toml::source() const { return source_of(node_->value->source()); }

int Toml::last_line() const { return static_cast<int>(node_->value->source().end.line); }

void Toml::fail(const std::string& cause) const { throw InputError(source(), cause); }

void Toml::expected(const std::string& what) const {
  fail(fmt::format("expected {} for '{}'", what, node_->key));
}

double Toml::number(Range range) const {
  const auto value = node_->value->is_number() ? node_->value->value<double>() : std::nullopt;
  if (!value || !std::isfinite(*value)) expected("a number");
  if (*value < range.min || *value > range.max)
    expected(fmt::format("a number from {} to {}", range.min, range.max));
  return *value;
}

int Toml::whole(Range range) const {
  const double value = number(range);
  if (value != std::floor(value)) expected("a whole number");
  return static_cast<int>(value);
}

bool Toml::boolean() const {
  if (!node_->value->is_boolean()) expected("true or false");
  return node_->value->as_boolean()->get();
}

std::string Toml::text() const {
  if (!node_->value->is_string()) expected("a string");
  return node_->value->as_string()->get();
}

std::string Toml::date() const {
  if (!node_->value->is_date()) expected("a date such as 2030-12-31, without quotes,");
  const toml::date& day = node_->value->as_date()->get();
  return fmt::format("{:04}-{:02}-{:02}", day.year, day.month, day.day);
}

size_t Toml::choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    fail(fmt::format("unknown {} '{}'; {}", node_->key, text(), suggestion(text(), choices)));
  return found - choices.begin();
}

Vec3 Toml::vec3(Range range) const {
  const auto values = items(3);
  return {values[0].number(range), values[1].number(range), values[2].number(range)};
}

std::vector<std::string> Toml::texts() const {
  if (!is_list()) return {text()};
  std::vector<std::string> result;
  for (const Toml& item : items()) result.push_back(item.text());
  return result;
}

bool Toml::is_list() const { return node_->value->is_array(); }

std::vector<Toml> Toml::items(std::optional<size_t> count) const {
  const toml::array* array = node_->value->as_array();
  if (array == nullptr || (count && array->size() != *count))
    expected(count ? fmt::format("a list of {} numbers", *count) : "a list");
  std::vector<Toml> result;
  for (const toml::node& item : *array) result.push_back(node_->child(item, node_->key));
  return result;
}

void Toml::allow(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : Node::table(*this)) {
    if (std::ranges::find(keys, key.str()) == keys.end())
      throw InputError(source_of(key.source()),
                       fmt::format("unknown key '{}'; {}", key.str(), suggestion(key.str(), keys)));
  }
}

void Toml::allow_format(int newest) const {
  const auto format = find("format");
  if (format && format->whole({1, 1e9}) > newest)
    format->fail(fmt::format("format {} needs a newer snag; expected {}", format->whole(), newest));
}

std::optional<Toml> Toml::find(const std::string& key) const {
  const toml::node* value = Node::table(*this).get(key);
  return value != nullptr ? std::optional(node_->child(*value, key)) : std::nullopt;
}

Toml Toml::require(const std::string& key) const {
  const auto value = find(key);
  if (!value) fail(fmt::format("expected the key '{}'", key));
  return *value;
}

std::vector<std::pair<std::string, Toml>> Toml::entries(const std::string& key) const {
  std::vector<std::pair<std::string, Toml>> result;
  if (const auto table = find(key)) {
    for (const auto& [name, value] : Node::table(*table))
      result.emplace_back(name.str(), node_->child(value, name.str()));
  }
  return result;
}

std::vector<Toml> Toml::list(const std::string& key) const {
  const auto value = find(key);
  return value ? value->items() : std::vector<Toml>{};
}

std::string Toml::text_or(const std::string& key, const std::string& absent) const {
  const auto value = find(key);
  return value ? value->text() : absent;
}

void Toml::read(const std::string& key, double& value, Range range) const {
  if (const auto given = find(key)) value = given->number(range);
}

void Toml::read(const std::string& key, bool& value) const {
  if (const auto given = find(key)) value = given->boolean();
}

}  // namespace snag
