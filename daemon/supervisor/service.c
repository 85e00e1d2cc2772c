#include "daemon/supervisor/service.h"

#include "daemon/log.h"

static void on_warning(void *context, const char *message) {
    reload_report *report = context;
    log_say(LEVEL_WARNING, "%s", message);
    if (report) {
        setting_text *kept = &report->warnings[report->warning_count++];
        snprintf(kept->text, sizeof kept->text, "%s", message);
    }
}

static bool load(const service *self, settings *loaded, reload_report *report, rpc_error *error) {
    settings_source source = self->source;
    source.on_warning = on_warning;
    source.context = report;
    return settings_load(loaded, &source, error);
}

/* Most settings need nothing here, being read where they are used. */
static void apply(service *self) {
    log_set_level(self->is_private ? LEVEL_WARNING : self->settings.log_level);
}

bool service_configure(service *self, rpc_error *error) {
    if (!load(self, &self->settings, NULL, error)) {
        return false;
    }
    apply(self);
    return socket_addresses_find(self->settings.socket, &self->addresses, error);
}

static void adopt(service *self, const settings *fresh, setting which, reload_report *report) {
    setting_change *change = &report->changes[report->change_count++];
    *change =
        (setting_change){which, setting_print(&self->settings, which), setting_print(fresh, which)};
    setting_effect effect = setting_effect_of(which);
    log_say(effect == EFFECT_RESTART ? LEVEL_WARNING : LEVEL_INFO, "%s goes from %s to %s %s",
            setting_name(which), change->from.text, change->to.text, setting_effect_name(effect));
    if (effect != EFFECT_RESTART) {
        setting_copy(&self->settings, fresh, which);
    }
}

bool service_reload(service *self, reload_report *report, rpc_error *error) {
    *report = (reload_report){0};
    rpc_error cause = {0};
    settings fresh;
    if (!self->source.file) {
        rpc_fail(&cause, RPC_BAD_REQUEST, "the daemon was started without a configuration file");
    }
    if (cause.code || !load(self, &fresh, report, &cause)) {
        rpc_fail(error, RPC_BAD_REQUEST, "%s; the old settings stay in force", cause.message);
        log_say(LEVEL_ERROR, "%s", error->message);
        return false;
    }
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (setting_differs(&self->settings, &fresh, which)) {
            adopt(self, &fresh, which, report);
        }
    }
    apply(self);
    disk_cache_resize(&self->pool.cache, self->settings.cache_size);
    log_say(LEVEL_INFO, "reloaded %s", self->source.file);
    return true;
}
