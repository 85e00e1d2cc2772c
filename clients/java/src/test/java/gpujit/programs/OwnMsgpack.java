package gpujit.programs;

import org.msgpack.core.buffer.MessageBuffer;

/** Prints which buffer the application's own msgpack-core uses once gpujit has used its copy. */
public final class OwnMsgpack {
    public static void main(String[] arguments) {
        Quiet.main(arguments);
        System.out.println(MessageBuffer.allocate(1).getClass().getSimpleName());
    }
}
