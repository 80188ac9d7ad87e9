#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "sim/fabric/link_settings.hpp"
#include "weir/limits.hpp"
#include "weir/registry.hpp"
#include "weir/wording.hpp"

namespace weir {
namespace {

Time latency_of(const Setting& latency, const Units& units) {
    if (latency.key != "length") return latency.time(units);
    constexpr double picoseconds_a_metre = 5000;
    const Time time = rounded_time(latency.number() * picoseconds_a_metre);
    if (time > longest_time) latency.fail("makes a latency past the limit of 1,000,000 s");
    return time;
}

/// Splits each virtual network's channels evenly among its lanes.
void lay_out_channels(LinkType& type, std::uint32_t networks) {
    for (std::uint32_t network = 0; network < networks; ++network) {
        for (std::uint32_t lane = 0; lane < type.lanes_per_network; ++lane) {
            const std::uint32_t end = network * type.channels_per_network +
                                      (lane + 1) * type.channels_per_network / type.lanes_per_network;
            ChannelMask mask = 0;
            while (type.channels() < end) {
                mask |= ChannelMask{1} << type.channels();
                type.lane_of_channel.push_back(static_cast<std::uint8_t>(type.channels_of_lane.size()));
                type.network_of_channel.push_back(static_cast<std::uint8_t>(network));
            }
            type.channels_of_lane.push_back(mask);
        }
    }
}

/// The flits that are on their way, or whose credits are, while the link runs without a pause.
std::int64_t room_to_stay_busy(const LinkType& type, std::int64_t packet, std::uint32_t slower_outputs,
                               const Network& network) {
    if (type.role == Role::output_buffers) return packet;
    const Time loop = type.latency + type.switch_latency + type.allocation_delay + type.credit_time;
    const std::int64_t in_loop = (loop + type.flit_time - Time{1}) / type.flit_time;
    // A node reserves a whole packet for each channel, and frees it only when the last byte is in.
    if (type.role == Role::to_node)
        return in_loop + ((network.wormhole ? type.channels_per_network : 1) + 1) * packet;
    const std::int64_t unit = network.wormhole ? 1 : packet;
    // A unit needs all its room before it starts, and keeps it until its last flit leaves.
    const std::int64_t room =
        in_loop + 2 * (unit - 1) + (type.store_and_forward ? unit : 0) + slower_outputs * unit;
    const bool waits_for_faster_output = type.speed > 0;
    return std::max(room + (waits_for_faster_output ? 1 : 0), unit);
}

Flits buffer_of(const Setting& buffer, const LinkType& type, const NetworkPlan& plan,
                const Network& network) {
    const std::int64_t packet = plan.largest_packet();
    const std::int64_t flits =
        buffer.is("auto") ? type.buffer_to_stay_busy : buffer.size(plan.units).count / plan.units.flit.count;
    if (flits > limits::buffer_flits) {
        buffer.fail(fmt::format("'{}' is {} flits here, and the limit for a buffer is {}{}", buffer.text,
                                flits, limits::buffer_flits,
                                buffer.is("auto")
                                    ? ". It follows from link.latency, switch.latency and link.bandwidth: "
                                      "lower one, raise packet.flit, or give a size"
                                    : ""));
    }
    const bool at_node = type.role == Role::to_node || type.role == Role::output_buffers;
    if (flits < packet && (at_node || !network.wormhole)) {
        buffer.fail(
            fmt::format("{} cannot hold the largest packet, which is {} B ({}). Raise it{} lower "
                        "packet.payload{}",
                        buffer.text, plan.units.packet.count, counted(packet, "flit"), at_node ? " or" : ",",
                        at_node ? "" : ", or set switch.switching: wormhole"));
    }
    if (flits == 0)
        buffer.fail(fmt::format("{} is less than one flit of {} B", buffer.text, plan.units.flit.count));
    return static_cast<Flits>(flits);
}

void set_channels(LinkType& type, const Setting& wanted, const NetworkPlan& plan) {
    if (type.role != Role::output_buffers) {
        type.channels_per_network =
            wanted.is("auto") ? plan.routing.classes() : wanted.integer<std::uint32_t>();
    }
    if (type.role == Role::between_switches) {
        type.lanes_per_network = std::min(type.channels_per_network, plan.routing.classes());
    }
    if (std::int64_t{type.channels_per_network} * plan.virtual_networks > limits::channels_per_link) {
        wanted.fail(
            fmt::format("{} channels in each of {} virtual networks is past the limit of {} on a link",
                        type.channels_per_network, plan.virtual_networks, limits::channels_per_link));
    }
    lay_out_channels(type, plan.virtual_networks);
}

NodeCosts costs_of(const LinkSettings& settings, const Units& units) {
    return {settings.send_overhead->time(units),
            settings.receive_overhead->time(units),
            settings.gap->time(units),
            settings.copy_bandwidth->is("unlimited") ? std::nullopt
                                                     : std::optional{settings.copy_bandwidth->rate()},
            settings.memory_latency->time(units),
            settings.memory_bandwidth->rate()};
}

void set_input_buffers(LinkType& type, const Setting& buffer, const NetworkPlan& plan) {
    for (const std::int64_t reserved : plan.reserved_flits) {
        if (buffer.is("auto") && reserved > limits::buffer_flits) {
            buffer.fail(
                fmt::format("reserving room for every outstanding request takes {} flits, and the limit for "
                            "a buffer is {}. Lower 'outstanding'",
                            reserved, limits::buffer_flits));
        }
        type.input_buffers.push_back(
            std::max(type.buffer, static_cast<Flits>(buffer.is("auto") ? reserved : 0)));
    }
    type.buffer = std::ranges::max(type.input_buffers);
}

/// Its input buffers limit only what an agent holds to them.
void make_ideal(LinkType& type, const LinkSettings& settings, const NetworkPlan& plan) {
    lay_out_channels(type, plan.virtual_networks);
    type.latency = latency_of(*settings.latency, plan.units);
    if (type.role != Role::to_node) return;
    if (!settings.drain_bandwidth->is("unlimited"))
        type.bandwidth = std::min(type.bandwidth, settings.drain_bandwidth->rate());
    const std::int64_t most = std::numeric_limits<Flits>::max();
    const std::int64_t bytes =
        settings.input_buffer->is("auto") ? most : settings.input_buffer->size(plan.units).count;
    type.input_buffers.assign(plan.virtual_networks, static_cast<Flits>(std::min(bytes, most)));
}

}  // namespace

Time flit_time_at(const Setting& bandwidth, Bytes flit) {
    const Time time = flit / bandwidth.rate();
    if (time == Time{}) {
        bandwidth.fail(
            fmt::format("a flit of {} B would take less than a picosecond. Raise packet.flit", flit.count));
    }
    if (time > longest_time) bandwidth.fail("one flit would take longer than the limit of 1,000,000 s");
    return time;
}

LinkType link_type(const LinkSettings& settings, Role role, std::uint32_t slower_outputs,
                   const NetworkPlan& plan, const Network& network) {
    if (settings.switching->is("wormhole") != network.wormhole) {
        settings.switching->fail("wormhole switching is for the whole network or none of it");
    }
    LinkType type;
    type.role = role;
    type.arbiter = make_model<Arbiter>(*settings.arbiter);
    type.ranks = type.arbiter->ranks();
    type.flit_time = flit_time_at(*settings.bandwidth, plan.format.flit);
    type.bandwidth = settings.bandwidth->rate();
    if (role == Role::output_buffers) type.costs = costs_of(settings, plan.units);
    type.speed = static_cast<std::uint16_t>(std::ranges::lower_bound(network.flit_times, type.flit_time) -
                                            network.flit_times.begin());
    const auto check_packet_time = [&](const Setting& rate) {
        if (plan.units.packet / rate.rate() > longest_time) {
            rate.fail("one packet would take longer than the limit of 1,000,000 s");
        }
    };
    check_packet_time(*settings.bandwidth);
    if (!settings.drain_bandwidth->is("unlimited")) check_packet_time(*settings.drain_bandwidth);
    if (network.is_ideal) {
        make_ideal(type, settings, plan);
        return type;
    }
    set_channels(type, *settings.virtual_channels, plan);

    const Setting* buffer = settings.output_buffer;
    if (role != Role::output_buffers) {
        type.latency = latency_of(*settings.latency, plan.units);
        type.credit_time = plan.flow_control.return_time(type.latency);
        buffer = role == Role::to_node ? settings.input_buffer : settings.buffer;
    }
    if (role == Role::between_switches || role == Role::from_node) {
        type.switch_latency = settings.switch_latency->time(plan.units);
        type.allocation_delay = settings.allocation_delay->time(plan.units);
        type.pipeline_flits =
            type.switch_latency / type.flit_time + (network.wormhole ? 1 : plan.largest_packet());
        type.store_and_forward = settings.switching->is("store_and_forward");
    }
    if (role == Role::to_node && !settings.drain_bandwidth->is("unlimited")) {
        type.drain = settings.drain_bandwidth->rate();
    }
    type.buffer_to_stay_busy = room_to_stay_busy(type, plan.largest_packet(), slower_outputs, network);
    type.buffer = buffer_of(*buffer, type, plan, network);
    if (role == Role::to_node) set_input_buffers(type, *buffer, plan);
    return type;
}

}  // namespace weir
