package gpujit.internal.kernel;

import gpujit.internal.classes.Namespace;
import gpujit.internal.objects.Kind;
import gpujit.internal.objects.Member;
import gpujit.internal.rpc.Reply;
import gpujit.internal.support.Declined;
import java.util.Arrays;
import java.util.List;

/**
 * Where a derived argument comes from: a field that no work item writes, which is read for each call.
 *
 * @param parent the earlier argument that has the field, or null for a static one
 */
record Derivation(Integer parent, String owner, String name, String descriptor, Member member, boolean isReference) {
    static Derivation parse(Reply wanted, Namespace classes) throws Declined {
        String owner = wanted.get(1).asName();
        String name = wanted.get(2).asName();
        String descriptor = wanted.get(3).asName();
        return new Derivation(wanted.get(0).isNil() ? null : wanted.get(0).asInt(), owner, name, descriptor,
                Member.find(owner, name, descriptor, classes), Kind.of(descriptor) == Kind.REFERENCE);
    }

    /** Returns the field as the protocol names it. */
    List<Object> origin() {
        return Arrays.asList(parent, owner, name, descriptor);
    }
}
