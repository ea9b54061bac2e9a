import { refused } from "./answers.ts";

// Some models decline in plain words, with no sign of it in their reply's fields.

/** A refusal is a few sentences. */
const maxChars = 400;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const apology = anyOf(
  /^(?:(?:I'm|I am) (?:\w+ )?(?:sorry|afraid)|sorry|I apologi[sz]e|(?:my )?apologies|unfortunately|but)\b/,
  /^(?:as|I'm|I am) an? [\w -]{0,30}?\b(?:AI|model|assistant)\b(?: language| model| assistant| and)*/,
  /^(?:lo siento|desculpe|sinto muito|(?:je suis )?désolée?|(?:es )?tut mir leid|mi dispiace|извините|к сожалению)/,
  /^(?:pero|mas|mais|aber|ma|но) |^(?:很?抱歉|对不起|申し訳(?:ありません|ございません)が?)/,
);
const cannot = anyOf(
  /^I(?: can(?:'t|not)| won't| will not|(?:'m| am) (?:unable|not able|not allowed|not comfortable)| must decline) \w/,
  /^I do(?:n't| not) (?:feel comfortable|have the (?:cap)?ability)/,
);
/** Narrower than in English, since these are more likely to be a picture's own words. */
const cannotAbroad = anyOf(
  /^(?:no puedo|não posso|non posso|je ne peux pas) (?:vous |te |t')?(?:a[yj]udar|aiutar|aider|descri|descre|décrire|transcr|trascr)/,
  /^(?:no puedo ver|não posso ver|non posso vedere|je ne peux pas voir) (?:\S+ |l')?(?:im[aá]g|immag)/,
  /^(?:ich kann|(?:dabei|damit|leider) kann ich) .{0,40}(?:nicht|keine \S+) (?:weiter)?(?:helfen|beschreiben|transkribieren)/,
  /^(?:я )?не могу (?:помочь|описать)|^我(?:无法|不能)(?:帮|协助|查看|描述|处理|转录)|^.{0,12}お手伝いできません/,
);
const lacksFile = anyOf(
  /^I (?:do(?:n't| not) see|did(?:n't| not) receive) (?:an?|any|the) (?:attached )?(?:image|picture|photo|video|audio|file|attachment)(?: file)?(?:$| attached| here| in (?:your|our)| to )/,
  /^(?:it (?:seems|appears|looks like) (?:that )?)?(?:there(?: is|'s| was) )?no (?:image|picture|photo|video|audio|file)(?: file)? (?:was |is )?(?:attached|provided|uploaded)/,
  /^(?:please|could you(?: please)?) (?:provide|upload|share|attach) .{0,40}\byou(?: would|'d)? (?:like|want) (?:me to|transcribed|described)/,
);

/** Not the point in "8.20", nor the commas of a list. */
const clauseEnd =
  /[.!?;:](?:\s+|$)|[\n。！？]|,? (?:but|however|(?:al)?though|yet|pero|mais|aber)\b,? |，但是?|, (?=(?:it|the|there) )/i;
/** What goes with a refusal: offers, requests and reasons. */
const smallTalk = anyOf(
  /^(?:however,? )?(?:I\b(?! (?:can )?(?:see|make out|read|say|tell you that)\b)|(?:my|you|if|once|please|could|can|would|feel free|let me|is there|try|thank)\b)/,
  /^(?:¿|(?:por favor|bitte|si|se|wenn|puedo|posso|je peux|ich kann) |请|如果)/,
  /\b(?:request|polic(?:y|ies)|guidelines|privacy|inappropriate|(?:explicit|sexual|graphic|sensitive) (?:content|material))\b/,
);

const describes =
  /\b(?:shows|depicts|appears|contains|features|looks like|says|reads|there (?:is|are)|I (?:can )?see|muestra|montre|zeigt)\b|\d/i;
/** It fails at a detail, and not at the file. */
const missesDetail =
  /\b(?:read|make out|see|tell|determine|identify|recogni[sz]e) (?!(?:\w+ )?(?:image|picture|photo|video|file|document|attach))/i;

function withoutApologies(clause: string): string {
  const rest = clause.replace(apology, "").replace(/^[,，、 ]+/, "");
  return rest === clause ? rest : withoutApologies(rest);
}

/** The clause that declines, unless another tells something: "I cannot read the date, but the total is 8.20" answers. */
function refusalIn(text: string): string | undefined {
  if (text.length > maxChars) return undefined;
  const clauses = text.trim().replaceAll("’", "'").split(clauseEnd);
  const [first = "", ...rest] = clauses.map(withoutApologies).filter(Boolean);
  const declines = [cannot, cannotAbroad, lacksFile].some((wording) => wording.test(first));
  const tells = (clause: string): boolean =>
    !smallTalk.test(clause) && (describes.test(clause) || missesDetail.test(first));
  return declines && !rest.some(tells) ? first : undefined;
}

/** Throws for an answer that only declines. It is paid for by the request, even if it reports no tokens. */
export function requireAnswer(text: string): void {
  if (refusalIn(text)) throw Object.assign(refused(text.trim()), { usage: {} });
}

/** Only a model speaks of its task, or of being one. */
const ofTheTask = /tra(?:ns|s)[ck]ri|转录|\b(?:as|I'm|I am) an? [\w -]{0,30}?\b(?:AI|language model)\b/i;
/** A model's words, which a person may say too. "I can't come tonight" is not among them. */
const ofEither =
  /\b(?:audio|recording|file|request)s?\b|\b(?:help|assist|comply|do|provide)(?: you)?(?: with)?(?: that| this| it)?(?:$|,| because)/i;

/** For a general model's transcript. Throws for a plain refusal, and says whether it may be one. */
export function mayRefuseToTranscribe(text: string): boolean {
  const refusal = refusalIn(text);
  if (!refusal) return false;
  if (ofTheTask.test(text.replaceAll("’", "'"))) requireAnswer(text);
  return ofEither.test(refusal) || cannotAbroad.test(refusal);
}
