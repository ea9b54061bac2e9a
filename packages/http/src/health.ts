/** The answer of `/health`. */
export function healthOf(trouble: string | undefined): Response {
  const init = { status: trouble ? 503 : 200, headers: { "cache-control": "no-store" } };
  return Response.json(trouble ? { status: "unavailable", message: trouble } : { status: "ok" }, init);
}
