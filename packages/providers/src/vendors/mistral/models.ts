/** Only Voxtral 2 times words: Voxtral 3 refuses the request. */
export const timesWords = (model: string): boolean => /^voxtral-mini-(latest|2602)$/.test(model);
