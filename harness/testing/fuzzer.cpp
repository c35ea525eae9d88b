// A libFuzzer target for every reader. $SNAG_FUZZ is the name of the file that each input becomes.

#include "harness/core/scratch.hpp"
#include "harness/project/scenes.hpp"
#include "harness/reference/record.hpp"
#include "harness/results/json.hpp"
#include "harness/shader/load.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

void read(const Path& file, const std::string& text) {
  if (file.extension() == ".json") {
    const Results results = results_from_json(text, file);
    std::ignore = html_report(results) + junit_report(results) + sarif_report(results);
  } else if (file.extension() == ".tsv") {
    std::ignore = record_from_text(text, file);
  } else if (file.extension() == ".gdshader") {
    write_file(file, text);
    Material material;
    attach_shader(material, {file}, file.filename(), file.parent_path());
  } else {
    write_file(file, text);
    const Config config = config_for(file);
    if (file.filename() != "snag.toml") std::ignore = load_level({file, "fuzzed"}, config);
  }
}

}  // namespace
}  // namespace snag

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const snag::Scratch scratch;
  static const char* const name = std::getenv("SNAG_FUZZ");
  try {
    snag::read(scratch.path() / (name != nullptr ? name : "a.plan.toml"), {data, data + size});
  } catch (const snag::InputError&) {  // A refusal that names its cause is a right answer.
  }
  return 0;
}
