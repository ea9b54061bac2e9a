/** As in SST's own components: arguments to lay over ours, or a function that changes them. */
export type Transform<Args> =
  Partial<Args> | ((args: Args, opts: $util.CustomResourceOptions, name: string) => undefined);

/** What a resource's constructor takes, once the user has had their say. */
export function transformed<Args extends object>(
  transform: Transform<Args> | undefined,
  name: string,
  args: NoInfer<Args>,
  opts: $util.CustomResourceOptions,
): [string, Args, $util.CustomResourceOptions] {
  if (typeof transform === "function") transform(args, opts, name);
  else Object.assign(args, transform);
  return [name, args, opts];
}

/** For one of SST's components, which takes a single transform: ours, then the user's. */
export function overlay<Args extends object>(
  ours: NoInfer<Partial<Args>>,
  theirs: Transform<Args> | undefined,
): Transform<Args> {
  return (args, opts, name) => void transformed(theirs, name, Object.assign(args, ours), opts);
}
