/** Keeps the layouts of calls, since most calls in a module have one of a few signatures. */
import { spellPassing } from '../ir/attributes.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import type { Signature } from '../model/detail.ts';
import { isShared } from '../model/shared.ts';
import type { Abi, CallLayout } from './abi.ts';

interface KnownLayouts {
  readonly byText: Map<string, CallLayout>;
  readonly bySignature: WeakMap<Signature, CallLayout>;
}

/** `layOut` must not depend on the attributes of the function as a whole. */
export function rememberingLayouts(layOut: Abi['layOut']): Abi['layOut'] {
  const known = new WeakMap<DataLayout, KnownLayouts>();
  return (signature, layout) => {
    let layouts = known.get(layout);
    if (!layouts) known.set(layout, (layouts = { byText: new Map(), bySignature: new WeakMap() }));
    let call = layouts.bySignature.get(signature);
    if (call) return call;
    const key = spellPassing(signature);
    call = layouts.byText.get(key);
    if (!call) layouts.byText.set(key, (call = layOut(signature, layout)));
    if (isShared(signature)) layouts.bySignature.set(signature, call);
    return call;
  };
}
