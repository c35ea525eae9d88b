#include "harness/check/check.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {

void Settings::read(const Toml& table) {
  std::vector<std::string> keys;
  keys.reserve(settings_.size());
  for (const Setting& setting : settings_) keys.push_back(setting.key);
  table.allow(keys);
  for (Setting& setting : settings_) {
    const auto given = table.find(setting.key);
    if (!given) continue;
    setting.value.clear();
    for (const Toml& item :
         setting.type == Setting::Type::list ? given->items() : std::vector{*given})
      setting.value.push_back(setting.type == Setting::Type::whole ? item.whole(setting.range)
                                                                   : item.number(setting.range));
    if (setting.value.empty()) given->fail("expected at least one number");
  }
}

const std::vector<double>& Settings::list(const std::string& key) const {
  const auto found = std::ranges::find(settings_, key, &Setting::key);
  if (found == settings_.end()) throw std::logic_error("the check declares no setting " + key);
  return found->value;
}

const Ground& require_ground(const Survey& survey) {
  if (survey.ground().spots.empty()) {
    if (!survey.level().walked) throw Skip("nobody walks in this scene");
    const Player& player = survey.level().player;
    throw std::runtime_error(
        fmt::format("found no floor for a player {} m wide and {} m tall; if this is a level, try "
                    "--start, --scale or --up",
                    2 * player.radius_m, player.height_m));
  }
  return survey.ground();
}

void require_eyes(const Survey& survey) {
  if (survey.level().walked || survey.level().cameras.empty()) require_ground(survey);
}

std::string part_list(const std::vector<const Part*>& parts) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Part* part : parts) names.push_back(part->name);
  return listed(names, "and", 3);
}

void add_triangles(const Polygon& polygon, std::vector<Triangle>& triangles) {
  const Vec3* corners = polygon.begin();
  for (std::ptrdiff_t i = 2; i < polygon.end() - corners; ++i)
    triangles.push_back({{corners[0], corners[i - 1], corners[i]}});
}

void add_once(std::vector<const Part*>& parts, const Part* part) {
  if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
}

}  // namespace snag
