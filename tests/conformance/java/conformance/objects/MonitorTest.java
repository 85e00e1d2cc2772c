package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;
import static conformance.objects.Support.leaveIf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import conformance.harness.Deopts;
import gpujit.Deopt;
import gpujit.Report;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** {@code synchronized} excludes the other work items, those in the same group of lanes too. */
class MonitorTest {
    private static final class Account {
        static long audits;

        long balance;
        long mirror;
        int mismatches;
        Account next;

        static synchronized void audit(int amount) {
            audits += amount;
        }

        /** Another item inside at the same time would see the two fields differ, or lose an update. */
        synchronized long deposit(long amount, boolean leave) {
            mismatches += balance == mirror ? 0 : 1;
            long updated = balance + amount;
            balance = updated;
            leaveIf(leave);
            mirror = updated;
            return amount;
        }

        synchronized long depositTwice(long amount, boolean leave) {
            return deposit(amount, leave) + deposit(amount << 32, false);
        }

        synchronized void depositDownTo(int amount) {
            if (amount > 0) {
                balance += amount;
                depositDownTo(amount - 1);
            }
        }
    }

    private static Account[] accounts(int count) {
        Account[] accounts = new Account[count];
        Arrays.setAll(accounts, number -> new Account());
        return accounts;
    }

    /** One item leaves inside a monitor. Any other that leaves must be one of those that share it. */
    private static Consumer<Report> abandonedBy(int holder, String reason, int monitorCount) {
        return report -> {
            List<Deopt> others = report.deopts().stream().filter(deopt -> !deopt.reason().equals("monitor")).toList();
            assertEquals(List.of(holder + " " + reason),
                    others.stream().map(deopt -> deopt.workItem() + " " + deopt.reason()).toList(), report::toString);
            assertTrue(report.deopts().stream().allMatch(deopt -> (deopt.workItem() - holder) % monitorCount == 0),
                    report::toString);
        };
    }

    @Test
    void allItemsContendForOneObject() {
        check(in -> {
            Account account = new Account();
            long[] out = in.longs(N);
            return i -> out[i] += account.deposit(i, false);
        });
    }

    @Test
    void neighboursContendForAFewInALoop() {
        check(203, Deopts.NONE, in -> {
            Account[] accounts = accounts(5);
            return i -> {
                for (int k = 0; k < i % 4; k++) {
                    accounts[(i + k * k) % 5].deposit(i * k + 1, false);
                }
            };
        });
    }

    @Test
    void anArrayOfObjectsAPlainObjectAndAClassAsMonitors() {
        checkCalls((in, calls) -> {
            Account.audits = 0;
            calls.watchStatics(Account.class);
            long[] total = in.longs(1);
            int[] counts = in.ints(3);
            Object[] guard = new Object[0];
            Object lock = new Object();
            calls.forEach(203, i -> {
                synchronized (guard) {
                    total[0] += i;
                }
                synchronized (lock) {
                    counts[i % 3]++;
                }
                if (i % 2 == 0) {
                    Account.audit(i);
                } else {
                    synchronized (Account.class) {
                        Account.audits -= 3;
                    }
                }
            });
        });
    }

    /** Such an array may be kept, and an abandoned monitor would then outlive the call. */
    @Test
    void anArrayOfPrimitivesIsEnteredOnTheJvm() {
        check(Deopts.where("monitor", i -> i % 5 == 0), in -> {
            long[] total = in.longs(1);
            int[] visits = in.ints(N);
            return i -> {
                visits[i]++;
                if (i % 5 == 0) {
                    synchronized (total) {
                        total[0] += visits[i];
                    }
                }
            };
        });
    }

    @Test
    void everyWayOutOfARegion() {
        check(203, Deopts.NONE, in -> {
            Account account = new Account();
            int[] out = in.ints(N);
            return i -> {
                for (int k = 0; k < 3; k++) {
                    synchronized (account) {
                        for (int round = 0; round < i % 3; round++) {
                            account.balance += k + 1;
                        }
                        if (i % 5 == k) {
                            continue;
                        } else if (i % 7 == k) {
                            break;
                        } else if (i % 11 == k) {
                            return;
                        }
                        account.mirror++;
                    }
                    out[i] += k;
                }
                out[i] *= 3;
            };
        });
    }

    @Test
    void theSameMonitorIsEnteredAgain() {
        check(203, Deopts.NONE, in -> {
            Account[] accounts = accounts(3);
            return i -> {
                Account account = accounts[i % 3];
                synchronized (account) {
                    account.depositTwice(i, false);
                    account.mismatches += 2;
                }
            };
        });
    }

    /** A real call cannot be made with a monitor held. */
    @Test
    void aSynchronizedMethodCallsItself() {
        check(203, Deopts.where("monitor", i -> true), in -> {
            Account[] accounts = accounts(3);
            return i -> accounts[i % 3].depositDownTo(i % 5);
        });
    }

    @Test
    void aNewObjectIsPublishedUnderAMonitor() {
        checkCalls((in, calls) -> {
            Account head = new Account();
            long[] out = new long[2];
            calls.forEachThen(203, Deopts.NONE, i -> {
                Account made = new Account();
                made.deposit(i, false);
                synchronized (head) {
                    made.next = head.next;
                    made.mismatches = made.next == null ? 1 : made.next.mismatches + 1;
                    head.next = made;
                    out[0] = made.mismatches;
                }
            }, () -> {
                for (; head.next != null; head.next = head.next.next) {
                    out[1] += head.next.balance * head.next.mirror;
                }
            });
        });
    }

    @Test
    void differentMonitorsNestedLeaveBeforeTheOuterOne() {
        check(Deopts.where("monitor", i -> i % 50 == 0), in -> {
            Account[] accounts = accounts(3);
            int[] visits = in.ints(N);
            return i -> {
                visits[i]++;
                if (i % 50 == 0) {
                    synchronized (accounts[0]) {
                        accounts[0].balance = accounts[0].mirror -= accounts[1 + i / 50 % 2].deposit(i, false);
                    }
                } else {
                    accounts[i % 3].deposit(1, false);
                }
            };
        });
    }

    @Test
    void aDeoptInsideAMonitorOfTheItemsOwn() {
        check(EVERY_SEVENTH, in -> {
            Account[] accounts = each(Account[]::new, i -> new Account());
            return i -> {
                Account account = i % 2 == 0 ? accounts[i] : new Account();
                synchronized (account) {
                    account.depositTwice(i, i % 7 == 3);
                    account.mismatches += i % 7 == 3 && Thread.holdsLock(account) ? 10 : 0;
                }
                accounts[i].mismatches += account.mismatches + (i % 7 == 3 && Thread.holdsLock(account) ? 100 : 0);
            };
        });
    }

    @Test
    void aHolderThatLeavesFinishesBeforeLaterEntrants() {
        checkCalls((in, calls) -> {
            Account[] accounts = accounts(3);
            int[] visits = in.ints(N);
            for (int holder : new int[] {100, 1}) {
                calls.forEach(N, abandonedBy(holder, "call", 3), i -> {
                    visits[i]++;
                    accounts[i % 3].depositTwice(i, i == holder);
                    visits[i] *= 3;
                });
            }
            calls.forEach(N, i -> accounts[i % 3].deposit(i, false));
        });
    }

    @Test
    void anExceptionReleasesTheMonitor() {
        checkCalls((in, calls) -> {
            long[] totals = in.longs(2);
            Object lock = new Object();
            calls.forEach(203, abandonedBy(20, "zero_divisor", 1), i -> {
                synchronized (lock) {
                    totals[0]++;
                    totals[1] += 1000 / (i - 20);
                }
            });
        });
    }

    @Test
    void aDeoptBetweenRegionsAbandonsNothing() {
        check(203, EVERY_SEVENTH, in -> {
            Account account = new Account();
            return i -> {
                account.deposit(i, false);
                account.deposit(leaveEverySeventh(i), false);
            };
        });
    }
}
