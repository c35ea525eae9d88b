#include "harness/importers/godot/variant.hpp"

#include <cstring>
#include <map>

#include "harness/core/error.hpp"

namespace snag::godot {
namespace {

// As Variant.Type numbers them.
enum : uint32_t {
  nil = 0,
  string = 4,
  string_name = 21,
  dictionary = 27,
  array = 28,
  packed_bytes = 29
};

enum class Scalar { whole, real, long_whole, long_real };

/// A type that is made of numbers alone.
struct Layout {
  Scalar scalar;
  size_t components = 1;
  bool is_packed = false;
};

const std::map<uint32_t, Layout> layouts{
    {1, {Scalar::whole}},                 // bool
    {2, {Scalar::whole}},                 // int
    {3, {Scalar::real}},                  // float
    {5, {Scalar::real, 2}},               // Vector2
    {6, {Scalar::whole, 2}},              // Vector2i
    {7, {Scalar::real, 4}},               // Rect2
    {8, {Scalar::whole, 4}},              // Rect2i
    {9, {Scalar::real, 3}},               // Vector3
    {10, {Scalar::whole, 3}},             // Vector3i
    {11, {Scalar::real, 6}},              // Transform2D
    {12, {Scalar::real, 4}},              // Vector4
    {13, {Scalar::whole, 4}},             // Vector4i
    {14, {Scalar::real, 4}},              // Plane
    {15, {Scalar::real, 4}},              // Quaternion
    {16, {Scalar::real, 6}},              // AABB
    {17, {Scalar::real, 9}},              // Basis
    {18, {Scalar::real, 12}},             // Transform3D
    {19, {Scalar::real, 16}},             // Projection
    {20, {Scalar::real, 4}},              // Color
    {30, {Scalar::whole, 1, true}},       // PackedInt32Array
    {31, {Scalar::long_whole, 1, true}},  // PackedInt64Array
    {32, {Scalar::real, 1, true}},        // PackedFloat32Array
    {33, {Scalar::long_real, 1, true}},   // PackedFloat64Array
    {35, {Scalar::real, 2, true}},        // PackedVector2Array
    {36, {Scalar::real, 3, true}},        // PackedVector3Array
    {37, {Scalar::real, 4, true}},        // PackedColorArray
    {38, {Scalar::real, 4, true}},        // PackedVector4Array
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  Variant value() {
    const auto header = one<uint32_t>();
    const uint32_t type = header & 0xFFU;
    const uint32_t flags = header >> 16U;
    Variant result;
    if (const auto layout = layouts.find(type); layout != layouts.end()) {
      result.numbers = numbers(layout->second, (flags & 1U) != 0);
    } else if (type == string || type == string_name || type == packed_bytes) {
      result.text = text();
    } else if (type == array || type == dictionary) {
      skip_item_type(flags & 3U);
      skip_item_type(flags >> 2U & 3U);
      for (uint32_t count = one<uint32_t>() & 0x7FFFFFFFU; count > 0; --count) {
        if (type == dictionary) result.keys.push_back(value().text);
        result.items.push_back(value());
      }
    } else if (type != nil) {
      throw InputError("Godot gave a value of the unknown type " + std::to_string(type));
    }
    return result;
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) throw InputError("Godot's account of the scene stops short");
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  template <typename T>
  T one() {
    T number;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }

  template <typename T>
  std::vector<double> many(size_t count) {
    const std::string_view bytes = take(count * sizeof(T));
    std::vector<double> all(count);
    for (size_t i = 0; i < count; ++i) {
      T number;
      std::memcpy(&number, bytes.data() + i * sizeof number, sizeof number);
      all[i] = static_cast<double>(number);
    }
    return all;
  }

  std::vector<double> numbers(const Layout& layout, bool is_long) {
    const size_t count = layout.components * (layout.is_packed ? one<uint32_t>() : 1);
    is_long = is_long || layout.scalar == Scalar::long_whole || layout.scalar == Scalar::long_real;
    if (layout.scalar == Scalar::whole || layout.scalar == Scalar::long_whole)
      return is_long ? many<int64_t>(count) : many<int32_t>(count);
    return is_long ? many<double>(count) : many<float>(count);
  }

  std::string_view text() {
    const size_t length = one<uint32_t>();
    return take((length + 3) / 4 * 4).substr(0, length);
  }

  /// A typed container names a built-in type by its number, and a class or a script in words.
  void skip_item_type(uint32_t kind) {
    if (kind == 1) one<uint32_t>();
    if (kind > 1) text();
  }

  std::string_view rest_;
};

}  // namespace

const Variant& Variant::operator[](std::string_view key) const {
  static const Variant none;
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? none : items[found - keys.begin()];
}

bool Variant::has(std::string_view key) const { return std::ranges::find(keys, key) != keys.end(); }

Mat4 Variant::matrix() const {
  if (numbers.size() != 12) return Mat4(1);
  const std::vector<double>& n = numbers;  // The rows of its basis, and then its origin.
  return {
      {n[0], n[3], n[6], 0}, {n[1], n[4], n[7], 0}, {n[2], n[5], n[8], 0}, {n[9], n[10], n[11], 1}};
}

Variant decode_variant(std::string_view bytes) { return Decoder(bytes).value(); }

}  // namespace snag::godot
