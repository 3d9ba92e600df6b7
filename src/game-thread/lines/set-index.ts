/** Sets by key. A key goes with the last of its members. */
export class SetIndex<Key, Member> extends Map<Key, Set<Member>> {
  add(key: Key, member: Member): void {
    this.set(key, (this.get(key) ?? new Set<Member>()).add(member));
  }

  remove(key: Key, member: Member): void {
    const members = this.get(key);
    if (members?.delete(member) && members.size === 0) this.delete(key);
  }
}
