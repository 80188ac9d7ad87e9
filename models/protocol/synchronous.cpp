#include "weir/protocol.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Synchronous final : public Protocol {
public:
    Synchronous(const Setting& protocol, const Units& units)
        : setup_(protocol.find("setup") != nullptr ? protocol["setup"].time(units) : Time{}) {}

    [[nodiscard]] Contention contention() const override { return Contention::none(); }

    void at_sender(SenderInput input, Sender& sender) const override {
        if (input == SenderInput::started && setup_ > Time{}) {
            sender.set_timer(setup_);
        } else if (input == SenderInput::started || input == SenderInput::timer) {
            sender.signal(ReceiverInput::send_ready);
        } else if (input == SenderInput::receive_ready) {
            sender.send_data({.left = true});
        } else if (input == SenderInput::left) {
            sender.release();
        }
    }

    void at_receiver(ReceiverInput input, Receiver& receiver) const override {
        if (input == ReceiverInput::matched) receiver.signal(SenderInput::receive_ready);
    }

private:
    Time setup_;
};

const Registration<Protocol, Synchronous> registration{{
    "synchronous",
    "Send-ready; receive-ready once a receive matches; then the data. A blocking send returns when its last "
    "byte has left the node.",
    {Parameter{"setup", Type::time, "A wait before send-ready, as for registering memory."}.by_default("0")},
}};

}  // namespace
}  // namespace weir
