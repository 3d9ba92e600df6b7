/** An API as another thread sees it: each call and each read gives a promise. */
export type Remote<Api> = { [Name in keyof Api]: RemoteMember<Api[Name]> } & RemoteCall<Api>;

type RemoteMember<Member> = Member extends (...args: never) => unknown ? Remote<Member> : Promise<Awaited<Member>>;

type RemoteCall<Api> = Api extends (...args: infer Arguments) => infer Result
  ? (...args: Arguments) => Promise<Awaited<Result>>
  : unknown;

/** What tools ask of any object that they log or compare. None of it is a call to the game. */
const PROBES = new Set(['toJSON', 'constructor', '$$typeof']);

/** Stands for the member at `path`. Calling it calls that member, and awaiting it reads it. */
export function memberProxy(path: string[], call: (path: string[], args: unknown[]) => Promise<unknown>): unknown {
  return new Proxy(path.length > 0 ? () => {} : {}, {
    get(_target, key) {
      if (typeof key === 'symbol' || PROBES.has(key)) return undefined;
      if (key !== 'then') return memberProxy([...path, key], call);
      if (path.length === 0) return undefined;
      return (...handlers: Parameters<Promise<unknown>['then']>) => call(path, []).then(...handlers);
    },
    apply: (_target, _this, args) => call(path, args),
    set: () => false,
  });
}
