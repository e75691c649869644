#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {

Hypotheses colorHypotheses() {
  const Cause brighter = {
      "gamma", "The colours are gamma-encoded once more than the original's, so they are too bright.",
      "Shadertoy writes its colours to the screen as they are. Remove the extra pow(), or the sRGB "
      "framebuffer; in a linear pipeline, convert the result from sRGB."};
  const Cause darker = {
      "gamma", "The colours lack a gamma encoding that the original applies, so they are too dark.",
      "Shadertoy writes its colours to the screen as they are. Keep the original's own pow() or "
      "sqrt(), and do not convert the result to linear."};
  const Cause blended = {
      "alpha", "The colours are blended with a background by the shader's alpha.",
      "Shadertoy ignores the Image pass's alpha. Write an alpha of 1, or turn blending off."};
  Hypotheses list;
  for (const double exponent : {1 / 2.2, 2.2, 0.5, 2.0})
    list.push_back(
        {exponent < 1 ? brighter : darker, [=](Mistakes& mistakes) { mistakes.exponent *= exponent; }});
  for (const Curve curve : {Curve::ToSrgb, Curve::FromSrgb})
    list.push_back(
        {curve == Curve::ToSrgb ? brighter : darker, [=](Mistakes& mistakes) { mistakes.curve = curve; }});
  for (const Blend blend : {Blend::OverBlack, Blend::OverWhite, Blend::AddedToWhite})
    list.push_back({blended, [=](Mistakes& mistakes) { mistakes.blend = blend; }});
  list.push_back(
      {{"channel-order", "Red and blue are swapped.", "Write and read the pixels as RGBA, not BGRA."},
       [](Mistakes& mistakes) { mistakes.swapsRedAndBlue = true; }});
  return list;
}

}  // namespace mainimage::compare
