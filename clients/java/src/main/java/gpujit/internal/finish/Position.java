package gpujit.internal.finish;

import gpujit.internal.kernel.KernelMethod;
import gpujit.internal.rpc.Reply;

/** An instruction. The class's name is in a class file's form, and the line is 0 if it is unknown. */
record Position(String className, String methodName, String descriptor, int bytecodeIndex, int line) {
    static Position parse(Reply reply) {
        return new Position(reply.get(0).asName(), reply.get(1).asName(), reply.get(2).asName(), reply.get(3).asInt(),
                reply.get(4).asInt());
    }

    static Position entryOf(KernelMethod method) {
        return new Position(method.className(), method.name(), method.descriptor(), 0, 0);
    }

    String binaryName() {
        return className.replace('/', '.');
    }
}
