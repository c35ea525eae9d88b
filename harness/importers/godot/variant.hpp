#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/core/math.hpp"

namespace snag::godot {

/// A value as Godot's var_to_bytes() writes it.
struct Variant {
  std::string text;             ///< Of a string; the bytes of a PackedByteArray.
  std::vector<double> numbers;  ///< Of anything made of numbers, in the engine's order.
  std::vector<Variant> items;   ///< Of an array; the values of a dictionary.
  std::vector<std::string> keys;

  /// An empty value where there is none.
  [[nodiscard]] const Variant& operator[](std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] double number(double absent = 0) const {
    return numbers.empty() ? absent : numbers[0];
  }
  [[nodiscard]] bool is_true() const { return number() != 0; }
  [[nodiscard]] size_t index() const { return static_cast<size_t>(number()); }
  [[nodiscard]] Vec3 vec3(const Vec3& absent = Vec3(0)) const {
    return numbers.size() < 3 ? absent : Vec3(numbers[0], numbers[1], numbers[2]);
  }
  /// Of a Transform3D.
  [[nodiscard]] Mat4 matrix() const;
};

/// Throws InputError where the bytes stop short. Objects are not read.
[[nodiscard]] Variant decode_variant(std::string_view bytes);

}  // namespace snag::godot
