#include "language.h"

#include <algorithm>
#include <iterator>
#include <string>

namespace {

constexpr std::string_view codes[] = {
    "en", "zh", "de", "es", "ru", "ko", "fr", "ja", "pt",  "tr", "pl", "ca", "nl", "ar", "sv", "it", "id",
    "hi", "fi", "vi", "he", "uk", "el", "ms", "cs", "ro",  "da", "hu", "ta", "no", "th", "ur", "hr", "bg",
    "lt", "la", "mi", "ml", "cy", "sk", "te", "fa", "lv",  "bn", "sr", "az", "sl", "kn", "et", "mk", "br",
    "eu", "is", "hy", "ne", "mn", "bs", "kk", "sq", "sw",  "gl", "mr", "pa", "si", "km", "sn", "yo", "so",
    "af", "oc", "ka", "be", "tg", "sd", "gu", "am", "yi",  "lo", "uz", "fo", "ht", "ps", "tk", "nn", "mt",
    "sa", "lb", "my", "bo", "tl", "mg", "as", "tt", "haw", "ln", "ha", "ba", "jw", "su", "yue"};

constexpr std::string_view kin[] = {" hi ur ", " id ms ", " hr sr bs ", " no nn ", " zh yue ", " fa tg "};
constexpr std::string_view notInLatin =
    " am ar as ba be bg bn bo el fa gu he hi hy ja ka kk km kn ko lo mk ml mn mr my ne pa ps ru sa sd si ta te tg th tt"
    " uk ur yi yue zh ";

bool has(std::string_view group, Language language) {
  return group.find(" " + std::string(codes[language]) + " ") != group.npos;
}

}  // namespace

Language languageOf(std::string_view code) {
  const auto found = std::find(std::begin(codes), std::end(codes), code);
  return found == std::end(codes) ? unknownLanguage : Language(found - codes);
}

std::string_view codeOf(Language language) { return codes[language]; }

bool soundAlike(Language one, Language other) {
  return std::any_of(std::begin(kin), std::end(kin), [&](auto group) { return has(group, one) && has(group, other); });
}

Language writtenOtherwise(Language language) {
  if (codeOf(language) == "hi") return languageOf("ur");
  return codeOf(language) == "ur" ? languageOf("hi") : unknownLanguage;
}

bool isHeardInNoise(Language language) { return has(" en nn cy jw haw la ", language); }

bool fitsScriptOf(Language language, std::string_view text) {
  // Serbian has both. In UTF-8, the alphabets from Greek on start with a byte from 0xce, but for Vietnamese's letters.
  if (has(" sr vi ", language)) return true;
  const auto latin =
      std::count_if(text.begin(), text.end(), [](char byte) { return (byte | 32) >= 'a' && (byte | 32) <= 'z'; });
  const auto others = std::count_if(text.begin(), text.end(), [](unsigned char byte) { return byte >= 0xce; });
  return has(notInLatin, language) ? 4 * others >= latin : latin >= others;
}
