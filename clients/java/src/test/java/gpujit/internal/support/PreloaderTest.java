package gpujit.internal.support;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import org.junit.jupiter.api.Test;

/** The preloader is silent about a name that has gone stale, so this is not. */
class PreloaderTest {
    @Test
    void everyClassExists() {
        for (String name : Preloader.CLASSES) {
            assertDoesNotThrow(() -> Preloader.load(name));
        }
    }
}
