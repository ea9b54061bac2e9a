// The languages that the engine can name. They go by Whisper's numbers, since Whisper tells them apart.
#pragma once

#include <string_view>

using Language = int;
constexpr Language unknownLanguage = -1;

// Gives `unknownLanguage` for a code that Whisper lacks.
Language languageOf(std::string_view code);
std::string_view codeOf(Language language);

// Whether they are so close that a model cannot be trusted to tell them apart by ear.
bool soundAlike(Language one, Language other);
// One that sounds alike and has another script, or `unknownLanguage`.
Language writtenOtherwise(Language language);

// Whisper often takes noise or music for one of these.
bool isHeardInNoise(Language language);

// False if the text is mostly in Latin letters and the language is not, or the other way round.
bool fitsScriptOf(Language language, std::string_view text);
