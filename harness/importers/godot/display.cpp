#include "harness/importers/godot/display.hpp"

#include <random>
#include <regex>

namespace snag::godot {

Display::Display(const Path& folder) {
  using namespace std::string_literals;
  // One entry of an Xauthority file: for any host and display, a key of 16 bytes.
  std::string key = "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int i = 0; i < 16; ++i) key += static_cast<char>(random());
  const Path key_file = folder / "Xauthority";
  write_file(key_file, key);

  // It picks a free number, and prints it when it is ready. It leaves no socket or lock behind.
  server_.emplace(ProcessSpec{{"Xvfb", "-displayfd", "1", "-auth", key_file, "-nolisten", "tcp",
                               "-nolisten", "unix", "-screen", "0", "1280x800x24"}},
                  false);
  std::string number;
  std::ignore = server_->listen([&](const std::string& output) {
    static const std::regex line("(?:^|\n)([0-9]{1,5})\n");
    std::smatch found;
    if (std::regex_search(output, found, line)) number = found[1];
    return !number.empty();
  });
  if (!number.empty())
    environment_ = {"DISPLAY=:" + number, "XAUTHORITY=" + key_file.string(), "WAYLAND_DISPLAY="};
  exists_ = !number.empty() || std::getenv("DISPLAY") != nullptr ||
            std::getenv("WAYLAND_DISPLAY") != nullptr;
}

}  // namespace snag::godot
